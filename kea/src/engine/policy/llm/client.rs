//! One request to an OpenAI-compatible chat endpoint.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use ureq::tls::TlsConfig;

const MOST_REPLY_BYTES: u64 = 1 << 20;
const LONGEST_COMPLAINT: usize = 200;

pub struct Client {
    agent: ureq::Agent,
    url: String,
    model: String,
    key: Option<String>,
}

impl Client {
    /// `url` is the base, as in `http://localhost:8080/v1`, or the whole address of the completions.
    pub fn new(url: &str, model: &str, key: Option<String>, timeout: Duration) -> Self {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but adb_client builds it anyway"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            // The screen goes to the address that the user gave, and to no other.
            .max_redirects(0)
            .build();
        let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let base = base.trim_end_matches('/').trim_end_matches("/chat/completions");
        Self {
            agent: config.into(),
            url: format!("{base}/chat/completions{query}"),
            model: model.to_owned(),
            key,
        }
    }

    /// What the model says. Servers disagree on every optional parameter, so none is sent.
    pub fn ask(&self, instructions: &str, question: &str) -> Result<String, String> {
        let messages =
            json!([{"role": "system", "content": instructions}, {"role": "user", "content": question}]);
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let body = json!({"model": self.model, "messages": messages}).to_string();
        let mut response = request.send(body).map_err(|error| self.describe(&error))?;
        let reply = response.body_mut().with_config().limit(MOST_REPLY_BYTES).read_to_vec();
        let reply: Value =
            serde_json::from_slice(&reply.map_err(|error| error.to_string())?).unwrap_or_default();
        if !response.status().is_success() {
            let complaint =
                crate::trace::secrets::mask(reply["error"]["message"].as_str().unwrap_or_default());
            let complaint: String = complaint.chars().take(LONGEST_COMPLAINT).collect();
            return Err(format!("HTTP {} {complaint}", response.status()).trim_end().to_owned());
        }
        let content = reply["choices"][0]["message"]["content"].as_str();
        content.map(str::to_owned).ok_or_else(|| "its reply is not a chat completion".to_owned())
    }

    fn describe(&self, error: &ureq::Error) -> String {
        match error {
            // These quote it.
            ureq::Error::BadUri(_) | ureq::Error::Http(_) => "`llm_url` is not a valid URL".to_owned(),
            other => other.to_string(),
        }
    }
}
