//! What the shop shows.

use super::{
    Bug, CATEGORIES, COUPON_THRESHOLD, Line, ORDER_FILTERS, Overlay, PRODUCTS, Screen, Shop, Status, sum,
};
use crate::apps::parts::{list_or, message, preference, tabs, titles};
use crate::{Page, Widget};

const TABS: [(&str, &str); 4] =
    [("tab_home", "首页"), ("tab_categories", "分类"), ("tab_cart", "购物车"), ("tab_profile", "我的")];
const FIRST_ORDER_NUMBER: usize = 80_001;
const HONG_KONG_CENTS_A_YUAN: u32 = 110;

fn back() -> Widget {
    Widget::icon("返回").id("back")
}

fn bar(title: &str) -> Widget {
    Widget::toolbar([back(), titles(title, None)]).id("title_bar")
}

fn stepper(line: &Line) -> Widget {
    Widget::row([
        Widget::icon("减少").id("minus").enabled(line.quantity > 1),
        Widget::text(line.quantity.to_string()).id("quantity"),
        Widget::icon("增加").id("plus"),
    ])
}

impl Shop {
    pub(super) fn page(&self) -> Page {
        let top = |title: &str| Widget::toolbar([titles(title, None)]).id("title_bar");
        let (activity, content) = match self.screen() {
            Screen::Home => (".MainActivity", self.home()),
            Screen::Categories => {
                let chip = |(at, name): (usize, &&str)| {
                    Widget::button(*name).id("category").key(at).selected(at == self.session.category)
                };
                let chips = Widget::horizontal_list(CATEGORIES.iter().enumerate().map(chip)).id("categories");
                let list = self.products("category_goods", |at| PRODUCTS[at].2 == self.session.category);
                (".MainActivity", vec![top("分类"), chips, list, tabs(&TABS, "tab_categories")])
            }
            Screen::Cart => (".MainActivity", self.cart_page(top("购物车"))),
            Screen::Profile => {
                let entries = ["我的订单", "我的收藏", "收货地址", "联系客服", "设置"];
                let list = Widget::scroll(entries.map(|title| preference(title, "", None)));
                (".MainActivity", vec![top("我的"), list, tabs(&TABS, "tab_profile")])
            }
            Screen::Search => (".SearchActivity", self.search()),
            Screen::Product(at) => (".ProductActivity", self.product(at)),
            Screen::Checkout => (".CheckoutActivity", self.checkout()),
            Screen::Addresses => (".AddressActivity", self.address_list()),
            Screen::NewAddress => (".AddressEditActivity", self.address_form()),
            Screen::Orders => (".OrdersActivity", self.order_list()),
            Screen::Favourites => {
                let list = self.products("favourite_goods", |at| self.favourites.contains(&at));
                (".FavouritesActivity", vec![bar("我的收藏"), list])
            }
            Screen::Settings => {
                let rows = [
                    preference("消息通知", "", Some(!self.muted)),
                    preference("以港币显示价格", "按当日汇率换算", Some(self.hong_kong_dollars)),
                    preference("省流量模式", "不加载商品图片", Some(self.no_pictures)),
                    preference("清除缓存", "", None),
                    preference("隐私政策", "", None),
                ];
                (".SettingsActivity", vec![bar("设置"), Widget::scroll(rows)])
            }
        };
        let page = Page::new(activity, Widget::column(content));
        match self.session.overlay {
            Some(overlay) => self.overlaid(page, overlay),
            None => page,
        }
    }

    fn price(&self, yuan: u32) -> String {
        let forgets = self.screen() == Screen::Checkout && self.bugs.has(Bug::CheckoutIgnoresCurrency);
        let (sign, cents) = if self.hong_kong_dollars && !forgets {
            ("HK$", yuan * HONG_KONG_CENTS_A_YUAN)
        } else {
            ("¥", yuan * 100)
        };
        format!("{sign}{}.{:02}", cents / 100, cents % 100)
    }

    fn error(&self) -> Option<Widget> {
        self.session.error.map(|error| Widget::caption(error).id("error"))
    }

    fn products(&self, id: &str, wanted: impl Fn(usize) -> bool) -> Widget {
        let row = |at: usize| {
            let (name, yuan, _) = PRODUCTS[at];
            let words = [Widget::text(name).id("goods_name"), Widget::caption(self.price(yuan)).id("price")];
            Widget::row((!self.no_pictures).then(|| Widget::image("").id("picture")))
                .child(Widget::column(words).grow())
                .child(Widget::icon("加入购物车").id("quick_add"))
                .id("goods")
                .key(at)
                .clickable()
        };
        list_or(id, (0..PRODUCTS.len()).filter(|&at| wanted(at)).map(row).collect(), "没有找到商品")
    }

    fn home(&self) -> Vec<Widget> {
        let search = Widget::text("搜索商品").id("search_box").clickable().grow();
        vec![
            Widget::toolbar([search, Widget::icon("消息").id("messages")]).id("title_bar"),
            Widget::text("全场满100减20").id("banner").clickable(),
            self.products("recommended", |_| true),
            tabs(&TABS, "tab_home"),
        ]
    }

    fn search(&self) -> Vec<Widget> {
        let field = Widget::field(&self.session.query).id("keyword").hint("搜索商品").autofocus();
        let results = match &self.session.searched {
            Some(keyword) => self.products("results", |at| PRODUCTS[at].0.contains(keyword)),
            None => Widget::caption("输入商品名称").id("search_tip"),
        };
        vec![
            Widget::toolbar([back(), field, Widget::button("搜索").id("do_search")]).id("title_bar"),
            results,
        ]
    }

    fn product(&self, at: usize) -> Vec<Widget> {
        let (name, yuan, _) = PRODUCTS[at];
        let about = Widget::scroll([
            Widget::heading(name).id("detail_name"),
            Widget::text(self.price(yuan)).id("detail_price"),
            Widget::caption("七天无理由退货 · 48小时内发货").id("promise"),
        ]);
        let actions = Widget::row([
            Widget::checkbox("收藏", self.favourites.contains(&at)).id("favourite"),
            Widget::button("加入购物车").id("add_to_cart").grow(),
            Widget::button("立即购买").id("buy_now").grow(),
        ]);
        vec![bar("商品详情").child(Widget::icon("分享").id("share")), about, actions.key(at)]
    }

    fn cart_page(&self, top: Widget) -> Vec<Widget> {
        let row = |(at, line): (usize, &Line)| {
            let (name, yuan, _) = PRODUCTS[line.product];
            let amount = Widget::caption(self.price(yuan * line.quantity)).id("amount");
            Widget::row([
                Widget::checkbox("", line.ticked).id("select"),
                Widget::column([Widget::text(name).id("line_name"), amount]).grow(),
                stepper(line),
                Widget::icon("删除").id("remove"),
            ])
            .id("cart_line")
            .key(at)
        };
        let total = Widget::text(self.price(self.session.old_total.unwrap_or(sum(&self.cart))));
        let settle = Widget::button("去结算").id("settle").enabled(sum(&self.cart) > 0);
        vec![
            top,
            list_or("cart_lines", self.cart.iter().enumerate().map(row).collect(), "购物车是空的"),
            Widget::row([Widget::text("合计"), total.id("total").grow(), settle]),
            tabs(&TABS, "tab_cart"),
        ]
    }

    fn checkout(&self) -> Vec<Widget> {
        let checkout = &self.session.checkout;
        let (subtotal, discount) = (sum(&checkout.lines), self.discount());
        let row = |(at, line): (usize, &Line)| {
            Widget::row([Widget::text(PRODUCTS[line.product].0).id("line_name").grow(), stepper(line)])
                .key(at)
        };
        let address = Widget::text(checkout.address.as_deref().unwrap_or("请选择收货地址"));
        let coupon = Widget::text(if discount > 0 { "优惠券：满100减20" } else { "选择优惠券" });
        let rows = [address.id("address").clickable(), coupon.id("coupon").clickable()];
        let sums =
            Widget::row([Widget::caption("商品金额"), Widget::caption(self.price(subtotal)).id("subtotal")])
                .child(
                    (discount > 0)
                        .then(|| Widget::caption(format!("-{}", self.price(discount))).id("discount")),
                );
        let submit = Widget::button("提交订单").id("submit").enabled(checkout.address.is_some());
        vec![
            bar("确认订单"),
            Widget::field(&checkout.remark).id("remark").hint("订单备注（选填）"),
            Widget::scroll(rows.into_iter().chain(checkout.lines.iter().enumerate().map(row))),
            sums,
            Widget::row([Widget::text(self.price(subtotal - discount)).id("due").grow(), submit]),
        ]
    }

    fn address_list(&self) -> Vec<Widget> {
        let row = |(at, address): (usize, &String)| {
            Widget::row([
                Widget::text(address).id("address_text").grow(),
                Widget::icon("删除").id("delete_address"),
            ])
            .id("address_row")
            .key(at)
            .clickable()
        };
        let rows = self.addresses.iter().enumerate().map(row).collect();
        vec![
            bar("收货地址"),
            list_or("addresses", rows, "还没有地址"),
            Widget::button("新增地址").id("new_address"),
        ]
    }

    fn address_form(&self) -> Vec<Widget> {
        let labels = [("recipient", "收货人"), ("phone", "手机号"), ("street", "详细地址")];
        let field = |(at, (id, hint)): (usize, (&str, &str))| {
            Widget::field(&self.session.form[at]).id(id).hint(hint).key(at)
        };
        let fields = Widget::scroll(labels.into_iter().enumerate().map(field)).child(self.error());
        vec![bar("新增地址").child(Widget::button("保存").id("save_address")), fields]
    }

    fn order_list(&self) -> Vec<Widget> {
        let filter = |(at, (name, _)): (usize, (&str, _))| {
            Widget::button(name).id("order_filter").key(at).selected(at == self.session.order_filter).grow()
        };
        let row = |at: usize| {
            let order = &self.orders[at];
            let unpaid = order.status == Status::Unpaid;
            let status = ORDER_FILTERS.iter().find(|(_, status)| *status == Some(order.status));
            let heading = Widget::row([
                Widget::text(format!("订单 {}", FIRST_ORDER_NUMBER + at)).id("order_number").grow(),
                Widget::caption(self.price(order.due)).id("order_due"),
                Widget::caption(status.map_or("", |(name, _)| name)).id("order_status"),
            ]);
            let actions = Widget::row([Widget::space(), Widget::button("再来一单").id("order_again")])
                .child(unpaid.then(|| Widget::button("取消订单").id("cancel_order")))
                .child(unpaid.then(|| Widget::button("去支付").id("pay")));
            Widget::column([heading, actions]).id("order").key(at)
        };
        vec![
            bar("我的订单"),
            Widget::row(ORDER_FILTERS.into_iter().enumerate().map(filter)),
            list_or("orders", self.listed_orders().into_iter().map(row).collect(), "暂无订单"),
        ]
    }

    fn overlaid(&self, page: Page, overlay: Overlay) -> Page {
        let confirm = |title: &str, body: Widget| Widget::alert(title, body, ["确定", "取消"]);
        match overlay {
            Overlay::Coupons => {
                let earned = sum(&self.session.checkout.lines) >= COUPON_THRESHOLD;
                page.sheet(Widget::column([
                    Widget::heading("优惠券").id("sheet_title"),
                    Widget::radio("满100减20", self.discount() > 0).id("use_coupon").enabled(earned),
                    Widget::radio("不使用优惠券", self.discount() == 0).id("no_coupon"),
                ]))
            }
            Overlay::DeleteAddress(_) => page.dialog(confirm("删除地址", message("确定删除这个地址吗？"))),
            Overlay::Cancel(_) => page.dialog(confirm("取消订单", message("订单取消后不能恢复。"))),
            Overlay::Pay(_) => {
                let field =
                    Widget::field(&self.session.password).id("pay_password").hint("支付密码").password();
                page.dialog(confirm("请输入支付密码", Widget::column([field]).child(self.error())))
            }
        }
    }
}
