use super::Draw::*;
use super::Step::*;
use super::{Bug, Kind};

pub const BUGS: &[Bug] = &[
    // The check applies on the first screen.
    Bug {
        name: "search-keeps-spaces",
        app: "shop",
        kind: Kind::TextHandling,
        test: "search_ignores_spaces",
        message: r#"id("results")"#,
        needs_setting_and_data: false,
        has_main_path: false,
        steps: &[Check("search_ignores_spaces", &[Pick("保温杯"), Pick(" ")])],
    },
    // The cart starts empty: one tap fills it, and another opens it.
    Bug {
        name: "stale-cart-total",
        app: "shop",
        kind: Kind::Stale,
        test: "removed_line_leaves_the_total",
        message: r#"id("total")"#,
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Click(r#"id("quick_add")"#),
            Click(r#"id("tab_cart")"#),
            Check("removed_line_leaves_the_total", &[]),
        ],
    },
    // The checkout is two taps away; by the cart it is three.
    Bug {
        name: "remark-lost",
        app: "shop",
        kind: Kind::LostState,
        test: "remark_survives_a_look_at_the_addresses",
        message: r#"id("remark")"#,
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Click(r#"text("保温杯")"#),
            Click(r#"id("buy_now")"#),
            Check("remark_survives_a_look_at_the_addresses", &[]),
        ],
    },
    // Two to the checkout, two for the coupon, one to go below its threshold. A quantity cannot fall below 1, so
    // one more has to raise it first.
    Bug {
        name: "coupon-below-threshold",
        app: "shop",
        kind: Kind::MissingCheck,
        test: "coupon_needs_its_threshold",
        message: "was taken off",
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Click(r#"text("西湖龙井")"#),
            Click(r#"id("buy_now")"#),
            Click(r#"id("plus")"#),
            Click(r#"id("coupon")"#),
            Click(r#"id("use_coupon")"#),
            Click(r#"id("minus")"#),
        ],
    },
    // Two to the checkout, one to its addresses, two to delete the one in use, and one back.
    Bug {
        name: "deleted-address-crash",
        app: "shop",
        kind: Kind::Crash,
        test: "kea::no_crash",
        message: "no element matching",
        needs_setting_and_data: false,
        has_main_path: false,
        steps: &[
            Click(r#"text("保温杯")"#),
            Click(r#"id("buy_now")"#),
            Click(r#"id("address")"#),
            Click(r#"id("delete_address")"#),
            Click(r#"text("确定")"#),
            Click(r#"id("back")"#),
        ],
    },
    // One to fill the cart, four for the setting, one to open the cart, and the check.
    Bug {
        name: "checkout-ignores-currency",
        app: "shop",
        kind: Kind::SettingsInteract,
        test: "checkout_agrees_with_the_cart",
        message: r#"id("subtotal")"#,
        needs_setting_and_data: true,
        has_main_path: true,
        steps: &[
            Click(r#"id("quick_add")"#),
            Click(r#"id("tab_profile")"#),
            Click(r#"text("设置")"#),
            Click(r#"text("以港币显示价格")"#),
            Click(r#"id("back")"#),
            Click(r#"id("tab_cart")"#),
            Check("checkout_agrees_with_the_cart", &[]),
        ],
    },
    // Positions differ only under a filter that hides a newer order. The first order takes three steps and the
    // second two; then one to settle the second, one for the filter, and the check.
    Bug {
        name: "cancel-hits-other",
        app: "shop",
        kind: Kind::WrongItem,
        test: "cancelled_order_cannot_be_paid",
        message: "to be gone",
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Click(r#"text("保温杯")"#),
            Click(r#"id("buy_now")"#),
            Click(r#"id("submit")"#),
            Click(r#"id("order_again")"#),
            Click(r#"id("submit")"#),
            Check("cancelled_order_cannot_be_paid", &[Pick("订单 80002")]),
            Click(r#"id("order_filter").text("待付款")"#),
            Check("cancelled_order_cannot_be_paid", &[]),
        ],
    },
];
