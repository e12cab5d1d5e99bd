//! The parts of a URL that may be a password or a key.

use std::ops::Range;

/// A shorter part of a path, or value of a query, is a name or a version.
const SHORTEST_KEY: usize = 16;
const WORDS_FOR_KEYS: [&str; 7] = ["key", "token", "secret", "pass", "auth", "sig", "code"];

/// The URL as it may be shown: without its user, its query, and any part of its path that looks like a key.
pub fn without_credentials(url: &str) -> String {
    let mut hidden: Vec<Range<usize>> =
        user(url).into_iter().chain(query(url)).chain(keys_in_path(url)).collect();
    hidden.sort_by_key(|part| part.start);
    let (mut shown, mut end) = (String::new(), 0);
    for part in hidden {
        if part.start >= end {
            shown += &url[end..part.start];
            shown += "<secret>";
        }
        end = end.max(part.end);
    }
    shown + &url[end..]
}

/// The texts to mask, should a server or an error repeat them.
pub fn credentials(url: &str) -> Vec<&str> {
    let password = user(url).and_then(|user| url[user].trim_end_matches(':').splitn(2, ':').last());
    let pairs = query(url).into_iter().flat_map(|query| url[query].split(['&', '#']));
    let values = pairs.filter_map(|pair| {
        let (name, value) = pair.split_once('=').unwrap_or(("key", pair));
        let is_key = WORDS_FOR_KEYS.iter().any(|word| name.to_lowercase().contains(word));
        (is_key || value.len() >= SHORTEST_KEY && !name.contains("version")).then_some(value)
    });
    password.into_iter().chain(values).chain(keys_in_path(url).map(|key| &url[key])).collect()
}

fn after_scheme(url: &str) -> usize {
    url.find("://").map_or(0, |at| at + 3)
}

/// A password may hold any character unescaped, so it runs to the last `@`.
fn user(url: &str) -> Option<Range<usize>> {
    Some(after_scheme(url)..url.rfind('@')?).filter(|user| !user.is_empty())
}

fn query(url: &str) -> Option<Range<usize>> {
    Some(url.find(['?', '#'])? + 1..url.len()).filter(|query| !query.is_empty())
}

fn keys_in_path(url: &str) -> impl Iterator<Item = Range<usize>> {
    let path = &url[..url.find(['?', '#']).unwrap_or(url.len())];
    let starts = path.match_indices('/').map(|(at, _)| at + 1).filter(|start| *start > after_scheme(url));
    let parts =
        starts.map(|start| start..path[start..].find('/').map_or(path.len(), |length| start + length));
    parts.filter(|part| part.len() >= SHORTEST_KEY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_or_a_key_is_found_wherever_a_url_has_it() {
        let table: [(&str, &str, &[&str]); 6] = [
            ("http://a-host-with-a-long-name:80/v1", "http://a-host-with-a-long-name:80/v1", &[]),
            ("https://ada:p@s/s@host/v1", "https://<secret>@host/v1", &["p@s/s"]),
            ("https://sk-1@host", "https://<secret>@host", &["sk-1"]),
            ("https://host/v1?api-version=2&api_key=k1", "https://host/v1?<secret>", &["k1"]),
            ("https://host/0123456789abcdef/v1", "https://host/<secret>/v1", &["0123456789abcdef"]),
            ("https://ada:a?b@host/v1", "https://<secret>", &["a?b", "b@host/v1"]),
        ];
        for (url, shown, hidden) in table {
            assert_eq!((without_credentials(url).as_str(), &credentials(url)[..]), (shown, hidden));
        }
    }
}
