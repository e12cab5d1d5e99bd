//! The apps that come with the phone.

use crate::app::Installable;
use crate::{App, Effects, Event, Manifest, Page, Widget};

/// Android's package, then HarmonyOS's.
pub(crate) const SETTINGS: [&str; 2] = ["com.android.settings", "com.huawei.hmos.settings"];
pub(crate) const BROWSER: [&str; 2] = ["com.android.chrome", "com.huawei.hmos.browser"];

pub(super) fn all(harmonyos: bool) -> [Installable; 2] {
    let platform = usize::from(harmonyos);
    let settings = Settings { package: SETTINGS[platform], ..Settings::default() };
    [Installable::new(settings), Installable::new(Browser(BROWSER[platform]))]
}

pub(super) fn is_browser(package: &str) -> bool {
    BROWSER.contains(&package)
}

/// Stands for an installed package that the simulator does not know.
#[derive(Clone)]
pub(crate) struct Blank(pub Manifest);

impl Blank {
    pub fn new(package: &str) -> Self {
        Self(Manifest::new(package, package.rsplit('.').next().unwrap_or_default()))
    }
}

impl App for Blank {
    fn manifest(&self) -> Manifest {
        self.0.clone()
    }

    fn view(&self) -> Page {
        let message = Widget::text("The simulator cannot run this app's code.").id("message");
        Page::new(
            &self.0.launcher,
            Widget::column([Widget::toolbar([Widget::heading(&self.0.label)]), message]),
        )
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        if event == Event::Back {
            effects.finish();
        }
    }
}

#[derive(Clone)]
struct Browser(&'static str);

impl App for Browser {
    fn manifest(&self) -> Manifest {
        Manifest::new(self.0, "Browser").launcher(".Main").colour(0x546E7A)
    }

    fn view(&self) -> Page {
        let address = Widget::text("example.org").id("url_bar").clickable().grow();
        let page = [Widget::heading("Example"), Widget::button("Buy now").id("buy")];
        Page::new(".Main", Widget::column([Widget::toolbar([address]), Widget::web(page)]))
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        if event == Event::Back {
            effects.finish();
        }
    }
}

const SECTIONS: [(&str, &str); 18] = [
    ("Network & internet", "Mobile, Wi-Fi, hotspot"),
    ("Connected devices", "Bluetooth, pairing"),
    ("Apps", "Recent apps, default apps"),
    ("Notifications", "History, conversations"),
    ("Battery", "100%"),
    ("Storage", "34% used"),
    ("Sound & vibration", "Volume, haptics"),
    ("Display", "Dark theme, font size, brightness"),
    ("Wallpaper", "Home, lock screen"),
    ("Accessibility", "Display, interaction, audio"),
    ("Security", "Screen lock"),
    ("Privacy", "Permissions, personal data"),
    ("Location", "On"),
    ("Safety & emergency", "Emergency calls, alerts"),
    ("Passwords & accounts", "Saved passwords, autofill"),
    ("Digital wellbeing", "Screen time, timers"),
    ("System", "Languages, gestures, time, backup"),
    ("About phone", "Simulated phone"),
];

#[derive(Clone, Default)]
struct Settings {
    package: &'static str,
    section: Option<usize>,
    query: Option<String>,
}

impl App for Settings {
    fn manifest(&self) -> Manifest {
        Manifest::new(self.package, "Settings").launcher(".Settings").colour(0x1A73E8)
    }

    fn view(&self) -> Page {
        let up = Widget::icon("Navigate up").tag("up");
        if let Some((title, summary)) = self.section.map(|at| SECTIONS[at]) {
            let toolbar = Widget::toolbar([up, Widget::heading(title)]);
            return Page::new(
                ".SubSettings",
                Widget::column([toolbar, Widget::text(summary).id("android:id/summary")]),
            );
        }
        let query = self.query.as_deref().unwrap_or_default().to_lowercase();
        let found =
            SECTIONS.iter().enumerate().filter(|(_, (title, _))| title.to_lowercase().contains(&query));
        let list = Widget::list(found.map(|(at, (title, summary))| {
            let texts = [
                Widget::text(*title).id("android:id/title"),
                Widget::caption(*summary).id("android:id/summary"),
            ];
            Widget::column(texts).tag("section").key(at).clickable()
        }));
        let (activity, top) = match &self.query {
            Some(query) => {
                let field = Widget::field(query).id("android:id/search_src_text").hint("Search…").autofocus();
                (".SearchActivity", Widget::row([up, field]))
            }
            None => {
                let title = Widget::heading("Search settings").id("search_action_bar_title");
                (".Settings", Widget::toolbar([title]).id("search_action_bar").clickable())
            }
        };
        Page::new(activity, Widget::column([top, list.id("recycler_view")]))
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        match event {
            Event::Launch => (self.section, self.query) = (None, None),
            Event::Click { id: "section", key } => self.section = Some(key),
            Event::Click { id: "search_action_bar", .. } => self.query = Some(String::new()),
            Event::Text { text, .. } => self.query = Some(text.into()),
            Event::Back | Event::Click { id: "up", .. } => match (self.section, &self.query) {
                (Some(_), _) => self.section = None,
                (None, Some(_)) => self.query = None,
                (None, None) => effects.finish(),
            },
            _ => {}
        }
    }
}
