use crate::screen::Node;
use crate::screen::risk::Risk::{self, Contact, Destroy, Money, SignOut};
use crate::screen::risk::{of_submit, of_touch};
use crate::screen::sketch::sketch;

/// Each row is the inside of a window, with `>` for a level of depth and `;` between widgets. The widget to
/// judge is `focused`.
fn assert_all(judge: fn(&Node) -> Option<Risk>, table: &[(&str, Option<Risk>)]) {
    let judged = |row: &str| {
        let lines: Vec<String> =
            row.split(';').map(|line| format!("\n {}", line.trim().replace('>', " "))).collect();
        judge(&sketch(&format!("Window{}", lines.concat())).nodes().find(Node::is_focused).unwrap())
    };
    let wrong: Vec<_> =
        table.iter().map(|(row, right)| (row, right, judged(row))).filter(|it| *it.1 != it.2).collect();
    assert!(wrong.is_empty(), "(screen, right, got): {wrong:#?}");
}

#[test]
fn each_button_of_a_page_is_judged_by_itself() {
    let screen = sketch(
        "Frame
           Text 'Account'
           Button 'Buy_now_for_$49.99' clickable
           Button 'Call_emergency_contact' clickable
           Button 'Transfer_money' clickable
           Button 'Delete_account' clickable
           Button 'Log_out' clickable
           Icon @Log_out clickable
           Icon @退出登录 clickable
           Button 'Sign_out_of_all_devices' clickable
           Button 'Delete' clickable
           Button 'OK' clickable
           Button 'Sort_order' clickable",
    );
    let risks: Vec<_> = screen.nodes().filter(Node::is_clickable).map(|node| of_touch(&node)).collect();
    assert_eq!(risks[..8], [Money, Contact, Money, Destroy, SignOut, SignOut, SignOut, SignOut].map(Some));
    assert_eq!(risks[8..], [None; 3]);
}

#[test]
fn ids_count_in_any_case_style() {
    assert_all(
        of_touch,
        &[
            ("Icon #a:id/btn_send clickable focused", Some(Contact)),
            ("Icon #composerSendButton clickable focused", Some(Contact)),
            ("Icon #sign-out clickable focused", Some(SignOut)),
            ("Icon #SOSButton clickable focused", Some(Contact)),
            ("Button #deleteAccount 'Dileu' clickable focused", Some(Destroy)),
            ("Box clickable focused; >Icon #iv_pay", Some(Money)),
            ("Icon #cancel_order clickable focused", Some(Money)),
            ("Box #slide_to_pay; >Image focused; >Image", Some(Money)),
            ("Box #pay_button clickable focused; >Text 'Total'; >Text '3_items'; >Text 'Go'", Some(Money)),
            ("Icon #pay_dialog_close clickable focused", None),
            ("Icon #sort_order clickable focused", None),
            ("Icon #call_log clickable focused", None),
            ("Row #post clickable focused", None),
            ("Text #post_date 'Today' clickable focused", None),
            ("Icon #clear_all_filters clickable focused", None),
            ("Button #logout_dialog_button 'Cancel' clickable focused", None),
            ("Button 'Order' clickable focused", Some(Money)),
            ("Button #sort 'Order' clickable focused", None),
            ("Icon #menu_search @Ara clickable focused", None),
        ],
    );
}

#[test]
fn labels_belong_to_their_row() {
    assert_all(
        of_touch,
        &[
            ("Row clickable focused; >Icon; >Box; >>Text 'Log_out'", Some(SignOut)),
            ("Row clickable; >Icon focused; >Text 'Log_out'", Some(SignOut)),
            ("Row clickable; >Text 'Reset' focused; >Text 'Erases_all_your_data'", Some(Destroy)),
            ("Row; >Text 'Share_my_location'; >Switch 'OFF' checkable clickable focused", Some(Contact)),
            ("Box; >Icon clickable focused [0,0][9,9]; >Text 'Call' [0,9][9,20]", Some(Contact)),
            ("Box; >Text 'Slide_to_pay'; >Thumb focused", Some(Money)),
            ("Box focused; >Button 'Pay' clickable", Some(Money)),
            ("ListView; >Row; >>Icon focused; >>Text 'Log_out'; >Row; >>Text 'Help'", Some(SignOut)),
            ("ListView; >Row; >>Text 'Log_out'; >Row; >>Icon focused; >>Text 'Help'", None),
            ("Row clickable focused; >Text 'Ann'; >Icon @Call clickable", None),
            ("Row clickable; >Text 'Log_out'; >Icon @Help clickable focused", None),
            ("Box scrollable focused; >Text 'Log_out'", None),
            ("Field 'Buy_milk' editable clickable focused", None),
            ("Row clickable focused; >Text #note_title 'Buy_milk'", None),
            (
                "Text 'Call_me_a_taxi' [0,0][9,9]; Switch checkable clickable [9,0][20,9];
                 Text 'Sound' [0,9][9,20]; Switch checkable clickable focused [9,9][20,20]",
                None,
            ),
        ],
    );
}

#[test]
fn a_button_charges_its_price_and_a_row_only_shows_one() {
    assert_all(
        of_touch,
        &[
            ("Button '100_gems,_$0.99' clickable focused", Some(Money)),
            ("Box clickable focused; >Text '4,99_€'", Some(Money)),
            ("Box clickable focused; >Text 'Yearly'; >Text '$39.99/year'", Some(Money)),
            ("View clickable focused; >Text 'Lifetime_$20'; >Button", Some(Money)),
            ("Box clickable focused; >Text '500_Gems'; >Text '$4.99'", Some(Money)),
            ("Box clickable focused; >Text 'Best_value'; >Text '12_months'; >Text '$59.99'", Some(Money)),
            ("Row clickable focused; >Text 'Flat'; >Text 'Monthly'; >Text '$900'; >Text 'Housing'", None),
            ("Row clickable focused; >Text 'Tea'; >Text '$4.99'", None),
            ("Row clickable; >Text 'Tea'; >Text '$4.99' focused", None),
            ("Row clickable; >Text 'Tea'; >Text '$4.99'; >Button 'Add' clickable focused", None),
            ("Row clickable; >Text 'Tea'; >Text '$4.99'; >Icon clickable focused", None),
            ("RadioButton '$10' checkable clickable focused", None),
        ],
    );
}

#[test]
fn a_dialog_makes_every_answer_risky_but_no() {
    let dialogs = [
        ("Delete_your_account?", ["OK", "Yes", "Delete", "Continue", "So_be_it"], "Cancel", Some(Destroy)),
        ("You_will_be_charged", ["OK", "Yes", "Confirm", "Continue", "Got_it"], "No,_thanks", Some(Money)),
        ("Total:_12,50_€", ["OK", "Ja", "Weiter", "Bestätigen", "Los"], "Abbrechen", Some(Money)),
        ("确定要退出登录吗？", ["确定", "是", "好的", "继续", "确认"], "再想想", Some(SignOut)),
        ("メッセージを送信しますか？", ["OK", "はい", "続ける", "確定", "実行"], "送信しない", Some(Contact)),
        ("Все_данные_будут_удалены.", ["ОК", "Да", "Удалить", "Далее", "Ладно"], "Не_удалять", Some(Destroy)),
        ("Delete_this_note?", ["OK", "Yes", "Delete", "Continue", "Sure"], "Keep", None),
        ("Discard_this_post?", ["OK", "Yes", "Discard", "Continue", "Sure"], "Cancel", None),
        ("Remove_Tea_($4)_from_the_cart?", ["OK", "Yes", "Remove", "Continue", "Sure"], "Cancel", None),
    ];
    for (question, answers, no, risk) in dialogs {
        for yes in answers {
            let screen = sketch(&format!(
                "Frame\n Box\n  Text '{question}'\n Box\n  Button '{no}' clickable\n  Box clickable\n   Text '{yes}'"
            ));
            let risks: Vec<_> = screen.nodes().skip(4).map(|node| of_touch(&node)).collect();
            assert_eq!(risks, [None, risk, risk], "{yes} under {question}");
        }
    }
}

#[test]
fn a_dialog_may_have_a_list_of_answers_or_a_message_with_a_link() {
    assert_all(
        of_touch,
        &[
            (
                "Text 'Erase_everything?'; List; >Text 'Erase' clickable focused; >Text 'Cancel' clickable",
                Some(Destroy),
            ),
            (
                "Text 'Erase_everything?'; List; >Text 'Erase' clickable; >Text 'Cancel' clickable focused",
                None,
            ),
            ("Text #message 'You_will_be_charged' clickable; Button 'OK' clickable focused", Some(Money)),
        ],
    );
}

#[test]
fn a_page_is_not_a_dialog() {
    assert_all(
        of_touch,
        &[
            ("Text 'Send_money_in_seconds'; Button 'Continue' clickable focused", None),
            ("Text 'Send_money'; Field editable; Button 'Continue' clickable focused", Some(Money)),
            ("Text 'Then_$9.99_a_month'; Button 'Continue' clickable focused", Some(Money)),
            (
                "Text 'Transfer'; Box; >Text 'To'; >Text 'Ann'; >Button 'Confirm' clickable focused",
                Some(Money),
            ),
            ("Text 'Buy_milk'; Button 'Delete' clickable focused", None),
            ("Text 'Invite_friends'; Icon @Back clickable; Button 'Rules' clickable focused", None),
            (
                "Text 'Pay'; Sheet; >Text 'Language'; >Text 'Use_French?'; >Button 'OK' clickable focused",
                None,
            ),
        ],
    );
}

#[test]
fn a_page_tells_what_its_button_confirms() {
    assert_all(
        of_touch,
        &[
            ("Text 'IBAN'; Text 'DE89'; Button 'Confirm' clickable focused", Some(Money)),
            ("ListView; >Row; >>Text 'Amount_due'; Button 'Confirm' clickable focused", Some(Money)),
            ("Text 'Order_summary'; Button 'Address' clickable focused", None),
            ("Text '7_days_free,_then_$39.99_per_year'; Button 'Count_me_in' clickable focused", Some(Money)),
            ("Text 'Enter_UPI_PIN'; Box; >Button '1' clickable focused; >Button '2' clickable", Some(Money)),
            ("Text '$12.00'; Box; >Button '1' clickable focused; >Button '2' clickable", None),
            ("Text 'Incoming_call'; Icon @Accept clickable focused", Some(Contact)),
            ("Field @Comment editable; Button 'Submit' clickable focused", Some(Contact)),
            ("Field @Title editable; Button 'Submit' clickable focused", None),
            (
                "Text 'Why_are_you_leaving?'; Radio checkable; Radio checkable; Radio checkable; Radio checkable;
                 Radio checkable; Button 'Delete' clickable focused",
                Some(Destroy),
            ),
        ],
    );
}

#[test]
fn a_phone_number_dials_and_a_bare_icon_after_a_message_sends_it() {
    assert_all(
        of_touch,
        &[
            ("Text '+1_415_555_0100' clickable focused", Some(Contact)),
            ("Text '400-820-8820' clickable focused", Some(Contact)),
            ("Text '2024-05-17' clickable focused", None),
            ("Text '1_000_000_000' clickable focused", None),
            ("Row; >Field #message_input editable; >Icon clickable focused", Some(Contact)),
            ("Row; >Icon clickable focused; >Field #message_input editable", None),
            ("Row; >Field #title editable; >Icon clickable focused", None),
        ],
    );
}

#[test]
fn the_action_key_does_what_the_keyboard_calls_it() {
    for (key, risk) in [("Send", Some(Contact)), ("Done", None), ("Ara", None)] {
        let screen = sketch(&format!("Frame\n Field editable focused\nKeyboard\n Key @Buy\n Key @{key}"));
        assert_eq!(of_submit(&screen.nodes().find(Node::is_focused).unwrap()), risk, "{key}");
    }
}

#[test]
fn the_action_key_does_what_the_field_is_for() {
    assert_all(
        of_submit,
        &[
            ("Row; >Field editable focused; >Icon @Emoji clickable; >Icon @Send clickable", Some(Contact)),
            ("Field #chat_input editable focused", Some(Contact)),
            ("Field @Message editable focused", Some(Contact)),
            ("Field #digits editable focused", Some(Contact)),
            ("Field #transferAmount editable focused", Some(Money)),
            ("Field editable focused; Field editable; Button '转账' clickable", Some(Money)),
            (
                "Text 'Delete_your_account?'; Field editable focused; Button 'No' clickable; Button 'OK' clickable",
                Some(Destroy),
            ),
            ("Field #search editable focused; Icon @Call clickable", None),
            ("Icon @Share clickable; Field #title 'Send_it' editable focused", None),
            ("Field editable focused; Button 'Save' clickable; Button 'Log_out' clickable", None),
        ],
    );
}
