//! Properties of the simulator's shop. `shop.yml` runs them on HarmonyOS; `KEA_SYSTEM=android` runs the same
//! file on Android.
//!
//! To see them fail: `KEA_DEVICE=sim:shop KEA_COUNT=2000 cargo test --test shop`.

use kea::prelude::*;

kea::main!(config = "examples/shop.yml");

/// The 5900 of `¥59.00`.
fn cents(price: &str) -> u32 {
    price.replace(|letter: char| !letter.is_ascii_digit(), "").parse().expect("a price has digits")
}

fn pick_text(app: &App, among: Selector) -> String {
    app.pick(app.screen().all(among).iter().map(|node| node.text().to_owned()))
}

fn ticked_line() -> Selector {
    id("cart_line")
        .containing(id("select").checked(true))
        .containing(id("line_name"))
        .containing(id("amount"))
}

fn unpaid_order() -> Selector {
    id("order").containing(id("order_number")).containing(id("cancel_order"))
}

fn buy(name: &str) -> Steps {
    Steps::new().click(text(name)).click(id("buy_now"))
}

#[kea::main_path]
fn less_after_a_coupon() -> Steps {
    buy("西湖龙井").click(id("plus")).click(id("coupon")).click(id("use_coupon")).click(id("minus"))
}

#[kea::invariant]
fn coupon_needs_its_threshold(s: &Screen) {
    if let Some(subtotal) = s.find(id("discount").sibling(id("subtotal"))) {
        assert!(cents(subtotal.text()) >= 100 * 100, "满100减20 was taken off {}", subtotal.text());
    }
}

#[kea::property(when = |s| s.has(id("search_box")) && s.has(id("goods_name")))]
fn search_ignores_spaces(app: &App) {
    let name = pick_text(app, id("goods_name"));
    let space = app.pick(["", " ", "\u{3000}"]);
    app.find(id("search_box")).click();
    app.find(id("keyword")).set_text(format!("{name}{space}"));
    app.find(id("do_search")).click();
    app.expect(id("results").child(text(&name))).to_exist();
    app.find(id("back")).click();
}

#[kea::main_path]
fn cart() -> Steps {
    Steps::new().click(id("quick_add")).click(id("tab_cart"))
}

#[kea::property(when = |s| s.has(ticked_line()))]
fn removed_line_leaves_the_total(app: &App) {
    let name = pick_text(app, ticked_line().child(id("line_name")));
    let line = id("cart_line").containing(text(&name));
    let total = app.find(id("total")).text();
    let left = cents(&total) - cents(&app.find(line.clone().child(id("amount"))).text());
    let sign = total.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    app.find(line.child(id("remove"))).click();
    app.expect(id("total")).to_have_text(format!("{sign}{}.{:02}", left / 100, left % 100));
}

#[kea::main_path]
fn cart_in_hong_kong_dollars() -> Steps {
    Steps::new()
        .click(id("quick_add"))
        .click(id("tab_profile"))
        .click(text("设置"))
        .click(text("以港币显示价格"))
        .click(id("back"))
        .click(id("tab_cart"))
}

#[kea::property(when = |s| s.has(id("settle").enabled(true)))]
fn checkout_agrees_with_the_cart(app: &App) {
    let total = app.find(id("total")).text();
    app.find(id("settle")).click();
    app.expect(id("subtotal")).to_have_text(total);
    app.find(id("back")).click();
}

#[kea::main_path]
fn checkout() -> Steps {
    buy("保温杯")
}

#[kea::property(when = |s| s.has(id("remark")) && s.has(id("address")))]
fn remark_survives_a_look_at_the_addresses(app: &App) {
    let remark = app.pick(["请放门口", "周末送", "不要发票"]);
    app.find(id("remark")).set_text(remark);
    app.find(id("address")).click();
    app.expect(id("new_address")).to_exist();
    app.find(id("back")).click();
    app.expect(id("remark")).to_have_text(remark);
}

#[kea::main_path]
fn unpaid_orders() -> Steps {
    buy("保温杯")
        .click(id("submit"))
        .click(id("order_again"))
        .click(id("submit"))
        .click(id("cancel_order"))
        .click(text("确定"))
        .click(id("order_filter").text("待付款"))
}

#[kea::property(when = |s| s.has(unpaid_order()))]
fn cancelled_order_cannot_be_paid(app: &App) {
    let number = pick_text(app, unpaid_order().child(id("order_number")));
    let order = id("order").containing(text(number));
    app.find(order.clone().child(id("cancel_order"))).click();
    app.find(text("确定")).click();
    app.expect(id("order_filter")).to_exist();
    app.expect(order.child(text("待付款"))).to_be_gone();
}
