//! What the shop does.

use super::{Bug, Checkout, Line, Order, Overlay, Screen, Session, Shop, Status, sum};
use crate::{Crash, Effects, Event};

const MOST_OF_ONE: u32 = 99;
const PHONE_DIGITS: usize = 11;
const SHORTEST_PASSWORD: usize = 6;

fn one(product: usize) -> Line {
    Line { product, quantity: 1, ticked: true }
}

impl Shop {
    pub(super) fn react(&mut self, event: Event, effects: &mut Effects) {
        match event {
            Event::Launch => {
                self.bugs.launch();
                self.session = Session { stack: vec![Screen::Home], ..Session::default() };
            }
            Event::Text { id, key, text } => {
                let field = match id {
                    "keyword" => &mut self.session.query,
                    "remark" => &mut self.session.checkout.remark,
                    "pay_password" => &mut self.session.password,
                    _ => &mut self.session.form[key],
                };
                *field = text.into();
            }
            Event::Submit { id: "keyword", .. } => self.search_now(effects),
            Event::Dismiss => self.session.overlay = None,
            Event::Click { id: "pay_password", .. } => {}
            Event::Click { id, key } => {
                self.session.old_total = None;
                match self.session.overlay.take() {
                    Some(overlay) => self.answer(overlay, id),
                    None => self.click(id, key, effects),
                }
            }
            Event::Back => self.back(effects),
            _ => {}
        }
    }

    fn open(&mut self, screen: Screen) {
        self.session.error = None;
        self.session.stack.push(screen);
    }

    fn back(&mut self, effects: &mut Effects) {
        match self.screen() {
            Screen::Home => effects.finish(),
            Screen::Categories | Screen::Cart | Screen::Profile => self.session.stack = vec![Screen::Home],
            _ => {
                self.session.stack.pop();
                if self.screen() == Screen::Checkout {
                    self.resume_checkout(effects);
                }
            }
        }
    }

    fn resume_checkout(&mut self, effects: &mut Effects) {
        let checkout = &mut self.session.checkout;
        if self.bugs.has(Bug::RemarkLost) {
            checkout.remark.clear();
        }
        let deleted = checkout.address.take_if(|address| !self.addresses.contains(address));
        if deleted.is_some() && self.bugs.has(Bug::DeletedAddressCrash) {
            effects.crash(
                Crash::java(
                    "java.util.NoSuchElementException",
                    "Collection contains no element matching the predicate.",
                )
                .at("org.example.shop.order.CheckoutViewModel.refreshAddress(CheckoutViewModel.kt:93)")
                .at("org.example.shop.CheckoutActivity.onResume(CheckoutActivity.kt:48)"),
            );
        }
    }

    fn click(&mut self, id: &str, key: usize, effects: &mut Effects) {
        match id {
            "back" => self.back(effects),
            "tab_home" => self.session.stack = vec![Screen::Home],
            "tab_categories" => self.session.stack = vec![Screen::Categories],
            "tab_cart" => self.session.stack = vec![Screen::Cart],
            "tab_profile" => self.session.stack = vec![Screen::Profile],
            "category" => self.session.category = key,
            "goods" => self.open(Screen::Product(key)),
            "search_box" => {
                (self.session.query, self.session.searched) = (String::new(), None);
                self.open(Screen::Search);
            }
            "do_search" => self.search_now(effects),
            "favourite" if self.favourites.contains(&key) => self.favourites.retain(|at| *at != key),
            "favourite" => self.favourites.push(key),
            "我的订单" => self.show_orders(effects),
            "我的收藏" => self.open(Screen::Favourites),
            "收货地址" | "address" => self.open(Screen::Addresses),
            "设置" => self.open(Screen::Settings),
            "消息通知" => self.muted ^= true,
            "以港币显示价格" => self.hong_kong_dollars ^= true,
            "省流量模式" => self.no_pictures ^= true,
            "清除缓存" => effects.toast("缓存已清除"),
            "messages" => effects.toast("暂无新消息"),
            "share" => effects.toast("链接已复制"),
            "banner" | "联系客服" | "隐私政策" => effects.open_browser(),
            _ => self.click_while_buying(id, key, effects),
        }
    }

    fn click_while_buying(&mut self, id: &str, key: usize, effects: &mut Effects) {
        match id {
            "quick_add" | "add_to_cart" => {
                match self.cart.iter_mut().find(|line| line.product == key) {
                    Some(line) => line.quantity = MOST_OF_ONE.min(line.quantity + 1),
                    None => self.cart.push(one(key)),
                }
                effects.toast("已加入购物车");
            }
            "select" => self.cart[key].ticked ^= true,
            "plus" | "minus" => {
                let lines = if self.screen() == Screen::Cart {
                    &mut self.cart
                } else {
                    &mut self.session.checkout.lines
                };
                let quantity = &mut lines[key].quantity;
                *quantity = if id == "plus" { *quantity + 1 } else { *quantity - 1 }.clamp(1, MOST_OF_ONE);
            }
            "remove" => {
                self.session.old_total = self.bugs.has(Bug::StaleCartTotal).then(|| sum(&self.cart));
                self.cart.remove(key);
            }
            "buy_now" => self.check_out(vec![one(key)], false),
            "settle" => self.check_out(self.cart.iter().copied().filter(|line| line.ticked).collect(), true),
            "order_again" => self.check_out(self.orders[key].lines.clone(), false),
            "coupon" => self.session.overlay = Some(Overlay::Coupons),
            "submit" => self.place_order(effects),
            "order_filter" => self.session.order_filter = key,
            "cancel_order" => self.session.overlay = Some(Overlay::Cancel(key)),
            "pay" => {
                (self.session.password, self.session.error) = (String::new(), None);
                self.session.overlay = Some(Overlay::Pay(key));
            }
            "address_row" if self.session.stack.contains(&Screen::Checkout) => {
                self.session.checkout.address = Some(self.addresses[key].clone());
                self.back(effects);
            }
            "delete_address" => self.session.overlay = Some(Overlay::DeleteAddress(key)),
            "new_address" => {
                self.session.form = Default::default();
                self.open(Screen::NewAddress);
            }
            "save_address" => self.session.error = self.save_address().err(),
            _ => {}
        }
    }

    fn answer(&mut self, overlay: Overlay, id: &str) {
        match (overlay, id) {
            (Overlay::Coupons, _) => self.session.checkout.coupon = id == "use_coupon",
            (Overlay::DeleteAddress(at), "button1") => drop(self.addresses.remove(at)),
            (Overlay::Cancel(mut at), "button1") => {
                if self.bugs.has(Bug::CancelHitsOther) {
                    let position = self.listed_orders().iter().position(|listed| *listed == at);
                    at = position.map_or(at, |position| self.orders.len() - 1 - position);
                }
                self.orders[at].status = Status::Cancelled;
            }
            (Overlay::Pay(_), "button1") if self.session.password.chars().count() < SHORTEST_PASSWORD => {
                (self.session.overlay, self.session.error) = (Some(overlay), Some("密码至少6位"));
            }
            (Overlay::Pay(at), "button1") => self.orders[at].status = Status::Paid,
            _ => {}
        }
    }

    fn search_now(&mut self, effects: &mut Effects) {
        let query = &self.session.query;
        let keyword = if self.bugs.has(Bug::SearchKeepsSpaces) { query } else { query.trim() };
        self.session.searched = Some(keyword.into());
        effects.hide_keyboard();
    }

    fn check_out(&mut self, lines: Vec<Line>, from_cart: bool) {
        let address = self.addresses.first().cloned();
        self.session.checkout = Checkout { lines, from_cart, address, ..Checkout::default() };
        self.open(Screen::Checkout);
    }

    fn place_order(&mut self, effects: &mut Effects) {
        let due = sum(&self.session.checkout.lines) - self.discount();
        let checkout = std::mem::take(&mut self.session.checkout);
        self.cart.retain(|line| !(checkout.from_cart && line.ticked));
        self.orders.push(Order { lines: checkout.lines, due, status: Status::Unpaid });
        self.session.stack.truncate(1);
        self.show_orders(effects);
    }

    fn show_orders(&mut self, effects: &mut Effects) {
        self.session.order_filter = 0;
        self.open(Screen::Orders);
        effects.scroll_to_start("orders");
    }

    fn save_address(&mut self) -> Result<(), &'static str> {
        let [recipient, phone, street] = self.session.form.each_ref().map(|field| field.trim());
        if recipient.is_empty() || street.is_empty() {
            return Err("请填写收货人和详细地址");
        }
        if phone.len() != PHONE_DIGITS || !phone.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err("请填写11位手机号");
        }
        self.addresses.push(format!("{recipient} {street}"));
        self.session.stack.pop();
        Ok(())
    }
}
