//! Cutting a text into words, spelled so that case, accents and variant letters make no difference.

/// Stands for any number.
const NUMBER: &str = "0";
/// Stands for any currency sign.
const CURRENCY: &str = "¤";
/// The length of a word in a script with spaces.
pub const WORD: usize = 4;

const QUOTES: [(char, &str); 6] =
    [('"', "\""), ('“', "”"), ('„', "“”"), ('«', "»"), ('「', "」"), ('《', "》")];

/// A word, or one character of a script that does not set its words apart.
pub struct Word {
    pub text: String,
    /// Whether it is the first, or follows a comma, a bracket or the like.
    pub starts_clause: bool,
    /// How much it says, where [`WORD`] is one word.
    pub length: usize,
}

pub struct Sentence {
    pub words: Vec<Word>,
    pub is_question: bool,
}

/// The sentences of one line, without what it quotes: that is a name, such as a note's title.
pub fn sentences(line: &str) -> Vec<Sentence> {
    let line = without_quotations(line.trim());
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (at, c) in line.char_indices() {
        let end = at + c.len_utf8();
        // Greek asks with a semicolon.
        let is_question = matches!(c, '?' | '？' | '؟' | '\u{37e}') || (c == ';' && end == line.len());
        if is_question || matches!(c, '!' | '！' | '。' | '।') || (c == '.' && ends_sentence(&line[end..]))
        {
            sentences.push(Sentence { words: words(&line[start..at]), is_question });
            start = end;
        }
    }
    sentences.push(Sentence { words: words(&line[start..]), is_question: false });
    sentences.retain(|sentence| !sentence.words.is_empty());
    sentences
}

/// The dot of "Rs. 499" does not.
fn ends_sentence(after_dot: &str) -> bool {
    after_dot.strip_prefix(' ').is_some_and(|rest| !rest.starts_with(char::is_numeric))
}

fn without_quotations(line: &str) -> String {
    let mut line = line.to_owned();
    if line.is_ascii() && !line.contains('"') {
        return line;
    }
    for (opening, closing) in QUOTES {
        while let Some((before, rest)) = line.split_once(opening)
            && let Some((_, after)) = rest.split_once(|c| closing.contains(c))
            && !(before.is_empty() && after.is_empty())
        {
            line = format!("{before} x {after}");
        }
    }
    line
}

/// The words of an id in snake, kebab or camel case.
pub fn id_words(id: &str) -> Vec<Word> {
    let letters: Vec<char> = id.chars().collect();
    let mut spaced = String::new();
    for (at, &c) in letters.iter().enumerate() {
        let ends_capitals = || letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if c.is_uppercase() && at > 0 && (letters[at - 1].is_lowercase() || ends_capitals()) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    words(&spaced)
}

pub fn words(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let (mut previous, mut starts_clause) = (Class::Space, true);
    for c in text.chars() {
        let c = if c.is_ascii() { c } else { narrow(c) };
        let class = match (class_of(c), previous) {
            (Class::Ignored, _) => continue,
            (Class::Digit, Class::Digit) => continue,
            (_, Class::Digit) if c == '.' || c == ',' => continue,
            (_, Class::Space) if c == '-' => Class::Pause,
            (class, _) => class,
        };
        let mut start = |text: &str, length| {
            words.push(Word { text: text.to_owned(), starts_clause, length });
            starts_clause = false;
        };
        match class {
            Class::Letter if previous != Class::Letter => start("", WORD),
            Class::Character(length) => start(c.encode_utf8(&mut [0; 4]), length),
            Class::Digit => start(NUMBER, 0),
            Class::Currency => start(CURRENCY, 0),
            Class::Pause => starts_clause = true,
            _ => {}
        }
        if class == Class::Letter
            && let Some(word) = words.last_mut()
        {
            push_folded(c, &mut word.text);
        }
        previous = class;
    }
    for word in &mut words {
        // Arabic joins its article to the noun.
        if word.text.len() > 8 && word.text.starts_with("ال") {
            word.text.drain(.."ال".len());
        }
    }
    words
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    /// Of a script whose words are matched character by character, with its length.
    Character(usize),
    Digit,
    Currency,
    Pause,
    Space,
    Ignored,
}

fn class_of(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' => Class::Letter,
        ' ' => Class::Space,
        '$'
        | '¢'..='¥'
        | '֏'
        | '৳'
        | '฿'
        | '៛'
        | '\u{20a0}'..='\u{20c0}'
        | '﷼'
        | '￠'
        | '￡'
        | '￥'
        | '￦' => Class::Currency,
        ',' | ';' | ':' | '(' | ')' | '[' | ']' | '|' | '/' | '&' | '+' | '·' | '•' | '–' | '—' | '…'
        | '、' | '،' | '・' | '【' | '】' => Class::Pause,
        // Accents, vowel points, soft hyphens and marks of direction.
        '\u{ad}'
        | '\u{300}'..='\u{36f}'
        | '\u{591}'..='\u{5bd}'
        | '\u{5bf}'..='\u{5c7}'
        | '\u{640}'
        | '\u{64b}'..='\u{65f}'
        | '\u{93c}'
        | '\u{9bc}'
        | '\u{200b}'
        | '\u{200d}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{fe0f}' => Class::Ignored,
        // Kana, Thai, Lao, Burmese and Khmer.
        '\u{3040}'..='\u{30ff}'
        | '\u{e01}'..='\u{e4e}'
        | '\u{e81}'..='\u{ece}'
        | '\u{1000}'..='\u{103f}'
        | '\u{1780}'..='\u{17d3}' => Class::Character(1),
        // Chinese characters and Hangul.
        '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' => Class::Character(2),
        _ if c.is_numeric() => Class::Digit,
        // The signs that join consonants in the scripts of India do not count as alphabetic.
        '\u{900}'..='\u{dff}' => Class::Letter,
        _ if c.is_alphabetic() => Class::Letter,
        _ => Class::Space,
    }
}

/// A full-width form as ASCII.
fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c }
}

/// Vietnamese words differ by their marks alone, so `ă`, `đ` and the letters that only it has stay as they are.
/// So does `å`, or Swedish "pågår" would be Spanish "pagar".
fn push_folded(c: char, word: &mut String) {
    if c.is_ascii() {
        return word.push(c.to_ascii_lowercase());
    }
    let lower = c.to_lowercase().next().unwrap_or(c);
    word.push(match lower {
        'ß' => return word.push_str("ss"),
        'à'..='ä' | 'ā' | 'ą' => 'a',
        'ç' | 'ć' | 'č' => 'c',
        'ď' => 'd',
        'è'..='ë' | 'ē' | 'ė' | 'ę' | 'ě' => 'e',
        'ğ' => 'g',
        'ì'..='ï' | 'ī' | 'ı' => 'i',
        'ł' | 'ľ' | 'ĺ' => 'l',
        'ñ' | 'ń' | 'ň' => 'n',
        'ò'..='ö' | 'ø' | 'ő' => 'o',
        'ř' => 'r',
        'ś' | 'ş' | 'š' | 'ș' => 's',
        'ţ' | 'ť' | 'ț' => 't',
        'ù'..='ü' | 'ū' | 'ů' | 'ű' => 'u',
        'ý' => 'y',
        'ź' | 'ż' | 'ž' => 'z',
        'ά' => 'α',
        'έ' => 'ε',
        'ή' => 'η',
        'ί' | 'ϊ' | 'ΐ' => 'ι',
        'ό' => 'ο',
        'ύ' | 'ϋ' => 'υ',
        'ώ' => 'ω',
        'ς' => 'σ',
        'ё' => 'е',
        'آ' | 'أ' | 'إ' => 'ا',
        'ى' | 'ی' | 'ئ' => 'ي',
        'ک' => 'ك',
        'ة' | 'ۀ' => 'ه',
        'ँ' => 'ं',
        // Letters with a dot below, which is also typed apart.
        '\u{958}' => 'क',
        '\u{959}' => 'ख',
        '\u{95b}' => 'ज',
        '\u{95c}' => 'ड',
        '\u{95d}' => 'ढ',
        '\u{95e}' => 'फ',
        '\u{9df}' => 'য',
        other => other,
    });
}
