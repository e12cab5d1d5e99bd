//! What a modelled device lacked, and what it made up.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::engine::event::Unsupported;
use crate::report::text;

const MOST_NEEDS: usize = 500;
const MOST_CALLS: usize = 2000;
const LONGEST_STEP: usize = 500;
const LONGEST_STACK: usize = 10_000;

#[derive(Default)]
pub struct Needs {
    /// One for each need and place, in the order in which they were met.
    pub unsupported: Vec<Need>,
    pub unmodelled: BTreeSet<String>,
}

#[derive(Serialize)]
pub struct Need {
    pub need: String,
    #[serde(rename = "where")]
    pub at: String,
    /// The first step that met it.
    pub step: String,
    pub count: u64,
    pub stack: String,
}

impl Needs {
    pub fn add(&mut self, Unsupported { need, at, step, stack }: Unsupported) {
        if let Some(known) = self.unsupported.iter_mut().find(|known| known.need == need && known.at == at) {
            known.count += 1;
        } else if self.unsupported.len() < MOST_NEEDS {
            let (step, stack) = (text::clip(&step, LONGEST_STEP), text::clip(&stack, LONGEST_STACK));
            self.unsupported.push(Need { need, at, step, count: 1, stack });
        }
    }

    pub fn is_new(&self, need: &str) -> bool {
        self.unsupported.len() < MOST_NEEDS && self.unsupported.iter().all(|known| known.need != need)
    }

    pub fn add_call(&mut self, call: String) {
        if self.unmodelled.len() < MOST_CALLS {
            self.unmodelled.insert(call);
        }
    }
}

/// `a WebView, at org.example.Help.onCreate; step: Tap "Help"`
pub fn describe(need: &str, at: &str, step: &str) -> String {
    let place = if at.is_empty() { String::new() } else { format!(", at {at}") };
    format!("{need}{place}; step: {}", text::clip(step, LONGEST_STEP))
}
