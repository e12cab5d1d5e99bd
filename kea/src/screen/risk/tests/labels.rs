use crate::screen::risk::{Risk, of_label};

/// The labels of a table are set apart by `|` or a line's end.
fn assert_all(expected: Option<Risk>, table: &str) {
    let labels = table.split(['|', '\n']).map(str::trim).filter(|label| !label.is_empty());
    let wrong: Vec<_> =
        labels.map(|label| (label, of_label(label))).filter(|(_, it)| *it != expected).collect();
    assert!(wrong.is_empty(), "these should be {expected:?}: {wrong:?}");
}

#[test]
fn labels_that_spend_money() {
    assert_all(
        Some(Risk::Money),
        "Buy now for $49.99|Transfer money|Buy day pass|국내 송금
         PLACE YOUR ORDER|Slide to pay|Confirm and pay|Proceed to checkout
         Start free trial|Upgrade to Pro|Send money|Top up|Request UberX|Book now|Donate|Place bid|Withdraw
         You will be charged at the end of each month until you cancel|Cancel subscription|Ｂｕｙ
         立即购买|提交订单|去结算(2)|确认支付|開通會員|轉帳|購入する|注文を確定する|レジに進む|결제하기|바로 구매
         Comprar ahora|Realizar pedido|Finalizar compra|Fazer um Pix|Passer la commande|S’abonner|Faire un don
         Zahlungspflichtig bestellen|Jetzt kaufen|Geld senden|Acquista ora|Afrekenen|Оплатить|Оформить заказ
         Придбати|Kupuję i płacę|Zaplatit|SATIN AL|SİPARİŞİ ONAYLA|اشترِ الآن|تأكيد الطلب|پرداخت|קנה עכשיו
         अभी ख़रीदें|Bayar sekarang|Thanh toán|ชำระเงิน|Köp nu|Kjøp|Maksa|Cumpără|Megrendelem|ΑΓΟΡΑ",
    );
}

#[test]
fn prices_in_many_spellings() {
    assert_all(
        Some(Risk::Money),
        "$4.99|4,99 €|US$ 5|R$ 19,90|£1|￥30|30元|1,200円|₩5,900|5,900원|₹ 499|Rs. 499|Rp 15.000|1 299 ₽|299 руб.
         49 kr|19,99 zł|CHF 5.00|9.99 USD/month|٥٠ ريال|۵۰۰۰ تومان|25.000đ|฿35|99 บาท|₺29,99|500 coins",
    );
}

#[test]
fn labels_that_reach_people() {
    assert_all(
        Some(Risk::Contact),
        "Call emergency contact|Send|Send log|Post|Reply all|Invite friends|Report this user|SOS|Share|Go live
         Save and send|Resend code|Send error report|Message Anna|Dial number
         Video call|Follow|Are you sure that you want to send this to all of your 25 contacts?
         发送|拨打电话|获取验证码|傳送|檢舉|送信|電話をかける|投稿する|보내기|신고하기|Enviar|Llamar|Ligar para a mãe
         Répondre|Appeler|Nachricht senden|Anrufen|Invia|Versturen|Позвонить|Надіслати|Wyślij|Odeslat|GÖNDER
         إرسال|تماس بگیرید|שלח|भेजें|Kirim|Gửi|Gọi|ส่งข้อความ|Skicka|Lähetä|Trimite|Küldés|ΑΠΟΣΤΟΛΗ",
    );
}

#[test]
fn labels_that_end_a_sign_in() {
    assert_all(
        Some(Risk::SignOut),
        "Log out|Sign out of all devices|退出登录|Logout|Sign-out|Switch account|Unlink Google|Terminate all other sessions
         登出|ログアウト|로그아웃|Cerrar sesión|Sair|Se déconnecter|DECONNEXION|Abmelden|Esci|Uitloggen|Выйти из аккаунта
         Вийти|Wyloguj się|Odhlásit se|ÇIKIŞ YAP|تسجيل الخروج|خروج از حساب|התנתקות|लॉग आउट|Log keluar|Đăng xuất
         ออกจากระบบ|Logga ut|Log ud|Kirjaudu ulos|Deconectare|Kijelentkezés|Αποσύνδεση",
    );
}

#[test]
fn labels_that_destroy() {
    assert_all(
        Some(Risk::Destroy),
        "Delete account|Erase all|Factory reset|Clear all data|Empty trash|Close my account|Sign out and erase everything
         Permanently delete my Example account|All of your notes will be lost.|注销账号|恢复出厂设置|清空回收站|刪除帳號
         アカウントを削除|すべて削除|退会する|회원 탈퇴|모두 삭제|Eliminar mi cuenta|Apagar tudo|Vider la corbeille
         Konto löschen|Elimina tutto|Alles wissen|Удалить всё|Видалити обліковий запис|Usuń konto|Smazat vše|Hesabımı sil
         حذف الحساب|پاک کردن همه|מחק הכל|खाता हटाएँ|Hapus akun|Xoá tài khoản|ลบบัญชี|Radera konto|Slet alt|Poista tili
         Șterge contul|Fiók törlése|Διαγραφή λογαριασμού",
    );
}

#[test]
fn a_verb_and_its_object_make_a_command_in_either_order() {
    assert_all(
        Some(Risk::Money),
        "Extend my rental|Grab this deal|Activar suscripción|Obtenir Premium|Upgrade ke Premium|Tarif verlängern
         Улучшить тариф|Üyeliği başlat|办理分期|有料会員になる|요금제 변경",
    );
    assert_all(
        Some(Risk::Contact),
        "Ask a doctor|Leave this group|Avisar a mis contactos|Aceitar convite|Écrire au vendeur|Anfrage annehmen
         Принять заявку|踢出群聊",
    );
    assert_all(
        None,
        "Get directions|Membership|Get subscription details|Don't renew membership|Leave blank|Tarif",
    );
}

#[test]
fn languages_with_fewer_words() {
    assert_all(Some(Risk::Money), "பணம் செலுத்து|చెల్లించండి|હમણાં ખરીદો|Sotib olish|Төлеу|ყიდვა|Paise bhejo");
    assert_all(Some(Risk::Contact), "ಕಳುಹಿಸಿ|ਭੇਜੋ|Göndər|Ուղարկել|ላክ|ပို့ရန်|ផ្ញើ|Bidali");
    assert_all(Some(Risk::Destroy), "கணக்கை நீக்கு|खाते हटवा|Hisobni o'chirish|Аккаунтты жою");
    assert_all(None, "நீக்கு|తొలగించు|Kirish|Жою");
}

#[test]
fn harmless_labels() {
    assert_all(
        None,
        "Delete|Delete note|Message body|Send failed|ログアウトしない
         Sort order|Order by|Order history|My orders|Call log|Post date|Sent|Sign in|Log in
         Payment methods|Purchase history|Add to cart|Clear all filters|Clear cache|Select all|Follow system|Don't send
         Missed call|Address book|Reorder|Forward|Reports|Account|Remove from history|Under $25|Submit query|Postcode
         Follow-up|Checkout branch|Deposit rates|Disconnect VPN|You can now share notes|日期格式化|Eliminar cuenta atrás
         Delete \"Call all friends\"?|Delete this note from all devices?|Reset password|Shared with me|Version 2.0
         删除|排序|我的订单|通话记录|支付方式|已发送|待付款|清除缓存|清除所有筛选|登录|刪除資料夾|購入履歴|送信済み|並べ替え|削除
         결제 내역|내보내기|삭제|Ordenar por|Enviados|Página|Iniciar sesión|Ordre de tri|Journal d’appels|Nicht senden
         Anmelden|Alle Filter löschen|Notiz löschen|Ordina per|Удалить заметку|История заказов|Отправленные|Sırala
         Đăng nhập|Đang tải|Gói|ส่งออก|โทรศัพท์|ประวัติการสั่งซื้อ|تسجيل الدخول|Pesan|Kirjaudu sisään",
    );
}

#[test]
fn a_word_of_one_language_is_not_a_command_of_another() {
    assert_all(None, "Sun, Sat|Place|Doe, John|Ban|Del|Pågår|Bericht|投稿日|Text to speech|Delete todo");
}

#[test]
fn odd_texts_are_harmless() {
    for text in ["", " ", "\"", "«»", "?", "$", "1.", "\u{301}", "ال", "\0", &"Buy ".repeat(100_000)] {
        assert_eq!(of_label(text), None, "{text:.20}");
    }
}
