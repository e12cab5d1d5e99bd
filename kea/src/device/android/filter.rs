//! An intent filter of a manifest, and an intent that passes it.

use crate::screen::Intent;

/// What stands in where a filter takes anything.
const ANY_HOST: &str = "example.org";
const ANY_WORD: &str = "1";

#[derive(Default)]
pub struct Filter {
    pub actions: Vec<String>,
    pub categories: Vec<String>,
    /// The attributes of all its `data` elements, which Android pools.
    pub data: Vec<(String, String)>,
}

impl Filter {
    pub fn has_action(&self, name: &str) -> bool {
        self.actions.iter().any(|it| it.strip_prefix("android.intent.action.") == Some(name))
    }

    pub fn has_category(&self, name: &str) -> bool {
        self.categories.iter().any(|it| it.strip_prefix("android.intent.category.") == Some(name))
    }

    fn all(&self, attribute: &'static str) -> impl Iterator<Item = &str> {
        self.data.iter().filter(move |(name, _)| name == attribute).map(|(_, value)| value.as_str())
    }

    /// Only what a web page or a share sheet could send. An intent for a file would need a file.
    pub fn sample_intent(&self) -> Option<Intent> {
        if !self.has_category("DEFAULT") {
            return None;
        }
        if self.has_action("SEND")
            && self.all("mimeType").any(|it| ["text/plain", "text/*", "*/*"].contains(&it))
        {
            return Some(Intent::sharing("Shared text"));
        }
        let is_link = self.has_action("VIEW")
            && self.has_category("BROWSABLE")
            && self.all("mimeType").next().is_none();
        let scheme = self.all("scheme").find(|it| is_link && !["file", "content"].contains(it))?;
        let host =
            self.all("host").next().filter(|host| *host != "*").unwrap_or(ANY_HOST).replace('*', "www");
        let pattern =
            self.all("pathPattern").next().map(|it| it.replace(".*", ANY_WORD).replace(['\\', '*'], ""));
        let path = self
            .all("path")
            .chain(self.all("pathPrefix"))
            .next()
            .map(str::to_owned)
            .or(pattern)
            .unwrap_or_default();
        Some(Intent::link(format!("{scheme}://{host}/{}", path.trim_start_matches('/'))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(category: &str, data: &[(&str, &str)]) -> Option<String> {
        let filter = Filter {
            actions: vec!["android.intent.action.VIEW".into()],
            categories: ["DEFAULT", category].map(|it| format!("android.intent.category.{it}")).into(),
            data: data.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect(),
        };
        filter.sample_intent()?.uri
    }

    #[test]
    fn a_link_passes_its_filter_and_files_get_none() {
        let wild = [("scheme", "https"), ("host", "*.shop.org"), ("pathPattern", r"/item/.*\.html")];
        assert_eq!(link("BROWSABLE", &wild).unwrap(), "https://www.shop.org/item/1.html");
        assert_eq!(link("BROWSABLE", &[("scheme", "notes")]).unwrap(), "notes://example.org/");
        assert_eq!(link("OTHER", &[("scheme", "notes")]), None);
        assert_eq!(link("BROWSABLE", &[("scheme", "file")]), None);
        assert_eq!(link("BROWSABLE", &[("scheme", "http"), ("mimeType", "audio/*")]), None);
    }
}
