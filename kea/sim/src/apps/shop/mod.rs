//! A shopping app in Chinese, with a cart, coupons, addresses and orders. It never rotates.

mod events;
mod pages;

use super::bugs::{Bugs, planted};
use crate::{App, Effects, Event, Manifest, Page};

planted! {
    /// The space that an input method adds after a word is searched for too.
    SearchKeepsSpaces = "search-keeps-spaces",
    /// The cart's total is not worked out again when a line is removed.
    StaleCartTotal = "stale-cart-total",
    /// Coming back from the addresses rebuilds the order without its remark.
    RemarkLost = "remark-lost",
    /// A coupon's threshold is checked only when it is chosen.
    CouponBelowThreshold = "coupon-below-threshold",
    /// The checkout formats its own prices, always in yuan.
    CheckoutIgnoresCurrency = "checkout-ignores-currency",
    /// Cancelling takes a row's position in the filtered list to the list of all orders.
    CancelHitsOther = "cancel-hits-other",
    /// The checkout looks up an address that has just been deleted.
    DeletedAddressCrash = "deleted-address-crash",
}

const CATEGORIES: [&str; 3] = ["食品", "家居", "数码"];
/// Name, price in yuan and category.
const PRODUCTS: [(&str, u32, usize); 14] = [
    ("西湖龙井", 59, 0),
    ("保温杯", 39, 1),
    ("蓝牙耳机", 199, 2),
    ("五常大米", 68, 0),
    ("帆布包", 45, 1),
    ("机械键盘", 329, 2),
    ("纯棉毛巾", 12, 1),
    ("护眼台灯", 89, 1),
    ("每日坚果", 79, 0),
    ("折叠雨伞", 25, 1),
    ("充电宝", 99, 2),
    ("桂花糕", 18, 0),
    ("数据线", 15, 2),
    ("竹砧板", 52, 1),
];
const COUPON_THRESHOLD: u32 = 100;
const COUPON_VALUE: u32 = 20;
const ORDER_FILTERS: [(&str, Option<Status>); 4] = [
    ("全部", None),
    ("待付款", Some(Status::Unpaid)),
    ("待发货", Some(Status::Paid)),
    ("已取消", Some(Status::Cancelled)),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Screen {
    Home,
    Categories,
    Cart,
    Profile,
    Search,
    Product(usize),
    Checkout,
    Addresses,
    NewAddress,
    Orders,
    Favourites,
    Settings,
}

#[derive(Clone, Copy)]
enum Overlay {
    Coupons,
    DeleteAddress(usize),
    Cancel(usize),
    Pay(usize),
}

#[derive(Clone, Copy)]
struct Line {
    product: usize,
    quantity: u32,
    ticked: bool,
}

fn sum(lines: &[Line]) -> u32 {
    lines.iter().filter(|line| line.ticked).map(|line| PRODUCTS[line.product].1 * line.quantity).sum()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Unpaid,
    Paid,
    Cancelled,
}

#[derive(Clone)]
struct Order {
    lines: Vec<Line>,
    due: u32,
    status: Status,
}

#[derive(Clone, Default)]
struct Checkout {
    lines: Vec<Line>,
    from_cart: bool,
    address: Option<String>,
    coupon: bool,
    remark: String,
}

/// What is lost with the process.
#[derive(Clone, Default)]
struct Session {
    stack: Vec<Screen>,
    overlay: Option<Overlay>,
    checkout: Checkout,
    category: usize,
    order_filter: usize,
    query: String,
    searched: Option<String>,
    password: String,
    /// The new address: recipient, phone and street.
    form: [String; 3],
    error: Option<&'static str>,
    /// What the cart goes on showing.
    old_total: Option<u32>,
}

#[derive(Clone, Default)]
pub(super) struct Shop {
    bugs: Bugs<Bug>,
    cart: Vec<Line>,
    /// Oldest first.
    orders: Vec<Order>,
    addresses: Vec<String>,
    favourites: Vec<usize>,
    hong_kong_dollars: bool,
    muted: bool,
    no_pictures: bool,
    session: Session,
}

impl Shop {
    pub fn new(bugs: Bugs<Bug>) -> Self {
        let addresses = vec!["家 杭州市西湖区示例路1号".into(), "公司 上海市浦东新区样板街2号".into()];
        Self { bugs, addresses, ..Self::default() }
    }

    fn screen(&self) -> Screen {
        self.session.stack.last().copied().unwrap_or(Screen::Home)
    }

    fn discount(&self) -> u32 {
        let checkout = &self.session.checkout;
        let earned = sum(&checkout.lines) >= COUPON_THRESHOLD || self.bugs.has(Bug::CouponBelowThreshold);
        if checkout.coupon && earned { COUPON_VALUE.min(sum(&checkout.lines)) } else { 0 }
    }

    /// The orders on show, newest first.
    fn listed_orders(&self) -> Vec<usize> {
        let (_, wanted) = ORDER_FILTERS[self.session.order_filter];
        (0..self.orders.len())
            .rev()
            .filter(|&at| wanted.is_none_or(|status| self.orders[at].status == status))
            .collect()
    }
}

impl App for Shop {
    fn manifest(&self) -> Manifest {
        Manifest::new("org.example.shop", "好物商城").colour(0xE1251B)
    }

    fn view(&self) -> Page {
        self.page().portrait_only()
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        self.react(event, effects);
    }
}
