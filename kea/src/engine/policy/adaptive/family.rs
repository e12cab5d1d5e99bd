//! Whether widgets that look alike are one control over rows of data, or each a control of its own, as in a menu.

use serde::{Deserialize, Serialize};

use super::facts::Key;
use super::map::PageId;

/// No menu has more labels than this.
const MOST_LABELS: usize = 24;
/// A menu's labels change too, as Pin does to Unpin, but not often.
const MOST_RENEWALS: u32 = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct Family {
    is_data: bool,
    /// Each label, and the page that it opened.
    members: Vec<(Key, Option<PageId>)>,
    /// How often new labels have appeared with no scrolling.
    renewals: u32,
}

impl Family {
    pub fn is_data(&self) -> bool {
        self.is_data
    }

    pub fn set_data(&mut self) {
        (self.is_data, self.members) = (true, Vec::new());
    }

    /// `may_renew` is false where new labels prove nothing: after scrolling, or in a popup.
    pub fn shows(&mut self, labels: &[Key], may_renew: bool) {
        let known = self.members.len();
        for label in labels {
            if !self.is_data && self.members.iter().all(|(member, _)| member != label) {
                self.members.push((*label, None));
            }
        }
        self.renewals =
            self.renewals.saturating_add(u32::from(may_renew && known > 0 && self.members.len() > known));
        if self.members.len() > MOST_LABELS || self.renewals >= MOST_RENEWALS {
            self.set_data();
        }
    }

    /// Rows of data all open the same page.
    pub fn opened(&mut self, label: Key, page: PageId) {
        self.members
            .iter_mut()
            .filter(|(member, _)| *member == label)
            .for_each(|member| member.1 = Some(page));
        let tried = self.members.iter().filter_map(|(_, opened)| *opened);
        let agreeing = tried.clone().filter(|opened| *opened == page).count();
        if agreeing >= 2 && agreeing * 3 >= tried.count() * 2 {
            self.set_data();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_open_one_page_are_data_and_a_menu_is_not() {
        let is_data = |pages: &[PageId]| {
            let mut family = Family::default();
            family.shows(&[0, 1, 2, 3], true);
            (0..).zip(pages).for_each(|(label, page)| family.opened(label, *page));
            family.is_data()
        };
        assert!(is_data(&[7, 7]));
        assert!(!is_data(&[7, 8, 9, 7]));
    }

    #[test]
    fn labels_that_keep_changing_are_data_unless_scrolling_showed_them() {
        for may_renew in [false, true] {
            let mut family = Family::default();
            (0..5).for_each(|label| family.shows(&[label], may_renew));
            assert_eq!(family.is_data(), may_renew);
        }
    }
}
