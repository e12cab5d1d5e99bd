//! The methods that take a selector.

use serde_json::{Value, json};

use super::{Answer, Call, Error};
use crate::Input;
use crate::android::agent::gestures;
use crate::android::agent::selector::{Engine, Found, Selector};
use crate::android::hierarchy;
use crate::phone::{Frame, Rect, View};
use crate::timing::cost;
use crate::widget::Role;

const NOT_FOUND: &str = "androidx.test.uiautomator.UiObjectNotFoundException";
const MAX_SWIPES: u64 = 30;

fn bounds(rect: Rect) -> Value {
    json!({"left": rect.left, "top": rect.top, "right": rect.right, "bottom": rect.bottom})
}

impl Call<'_> {
    fn by<'f>(&self, selector: &Selector, frame: &'f Frame) -> Answer<Option<Found<'f>>> {
        if let Some(class) = selector.by_error() {
            return Err(Error::Thrown(class, format!("{class}\n\tat androidx.test.uiautomator.BySelector")));
        }
        Ok(self
            .android
            .windows(frame)
            .into_iter()
            .find_map(|window| selector.find_by(window, self.android.api)))
    }

    fn all<'f>(&self, selector: &Selector, frame: &'f Frame) -> Vec<Found<'f>> {
        frame.active().map(|window| selector.find_all(window, self.android.api)).unwrap_or_default()
    }

    fn first<'f>(&self, selector: &Selector, frame: &'f Frame) -> Answer<Found<'f>> {
        self.all(selector, frame)
            .first()
            .copied()
            .ok_or_else(|| Error::Thrown(NOT_FOUND, selector.describe()))
    }

    /// `By` if the selector is simple and it finds something, else `UiSelector`.
    fn either<'f>(&self, selector: &Selector, frame: &'f Frame) -> Answer<(Found<'f>, Engine)> {
        match if selector.is_simple() { self.by(selector, frame)? } else { None } {
            Some(found) => Ok((found, Engine::By)),
            None => Ok((self.first(selector, frame)?, Engine::UiSelector)),
        }
    }

    fn exists(&self, selector: &Selector, frame: &Frame, use_by: bool) -> Answer<bool> {
        Ok(if use_by { self.by(selector, frame)?.is_some() } else { !self.all(selector, frame).is_empty() })
    }

    fn info(&self, (view, package): Found, engine: Engine) -> Value {
        let or_null = |text: &str| {
            Some(text.to_owned()).filter(|text| !text.is_empty() || engine == Engine::UiSelector)
        };
        let id = (engine == Engine::By).then(|| or_null(&hierarchy::resource_id(view, package)));
        let flags = view.flags;
        json!({
            "bounds": bounds(view.bounds), "visibleBounds": bounds(view.bounds), "childCount": view.children.len(),
            "className": hierarchy::class(view), "contentDescription": or_null(&view.desc), "packageName": package,
            "resourceName": id, "text": or_null(&hierarchy::text(view, self.android.api)),
            "checkable": flags.checkable, "checked": flags.checked, "clickable": flags.clickable,
            "enabled": !flags.disabled, "focusable": flags.focusable, "focused": flags.focused,
            "longClickable": flags.long_clickable, "scrollable": flags.scrollable, "selected": flags.selected,
        })
    }

    /// The accessibility action, which returns once the app has done it. False if it is refused.
    fn set_text(&self, view: &View, text: &str) -> bool {
        let editable = view.role == Role::Field && !view.flags.disabled;
        if editable && (view.flags.focused || !view.flags.needs_focus) {
            self.input(Input::SetText { field: view.address.clone(), text: text.into() });
            self.android.device.wait_for(cost::ANR, |phone| !phone.is_busy());
        }
        editable
    }

    pub(super) fn run_on_selector(&self, method: &str) -> Answer {
        let (device, frame, selector) =
            (&*self.android.device, self.android.visible_part(self.frame()), || self.selector(0));
        Ok(match method {
            "exist" => self.exists(&selector()?, &frame, selector()?.suits_by())?.into(),
            "count" => self.all(&selector()?, &frame).len().into(),
            "waitForExists" | "waitUntilGone" => {
                let (selector, wanted) = (selector()?, method == "waitForExists");
                self.exists(&selector, &frame, selector.is_simple())?;
                let exists =
                    |frame: &Frame| self.exists(&selector, frame, selector.is_simple()).unwrap_or(false);
                self.wait(self.count(1)?, |phone| exists(&phone.frame()) == wanted).into()
            }
            "objInfo" => self.either(&selector()?, &frame).map(|(found, engine)| self.info(found, engine))?,
            "objInfoOfAllInstances" => self
                .all(&selector()?, &frame)
                .into_iter()
                .map(|found| self.info(found, Engine::UiSelector))
                .collect(),
            "getText" => hierarchy::text(self.either(&selector()?, &frame)?.0.0, self.android.api).into(),
            "setText" => {
                let (text, ((view, _), engine)) = (self.text(1)?, self.either(&selector()?, &frame)?);
                if engine == Engine::By {
                    gestures::send(device, 0, Input::Touch { at: view.bounds.centre(), hold_ms: 0 });
                }
                (self.set_text(view, text) || engine == Engine::By).into()
            }
            "clearTextField" => {
                self.set_text(self.either(&selector()?, &frame)?.0.0, "");
                Value::Null
            }
            "click" | "longClick" => {
                let (at, hold_ms) = (
                    self.either(&selector()?, &frame)?.0.0.bounds.centre(),
                    if method == "click" { 100 } else { 750 },
                );
                gestures::send(device, hold_ms, Input::Touch { at, hold_ms });
                true.into()
            }
            "dragTo" => {
                let centre = |selector| self.first(&selector, &frame).map(|(view, _)| view.bounds.centre());
                let to = self.point(1).or_else(|_| centre(self.selector(1)?))?;
                gestures::drag(device, centre(selector()?)?, to, self.count(self.params.len() - 1)?);
                true.into()
            }
            _ => return Err(Error::Protocol(-32601, "method not found")),
        })
    }

    pub(super) fn scroll(&self, method: &str) -> Answer<bool> {
        let (fling, verb) = method
            .strip_prefix("fling")
            .map_or((false, method.trim_start_matches("scroll")), |verb| (true, verb));
        let (container, vertical) = (self.selector(0)?, self.flag(if verb == "To" { 2 } else { 1 })?);
        let steps =
            if fling { 5 } else { self.count(if verb.starts_with("To") { 3 } else { 2 }).unwrap_or(55) };
        // True while there is more to scroll to, as the scroll events tell.
        let step = |forward: bool| {
            gestures::scroll(
                &self.android.device,
                self.first(&container, &self.frame())?.0.bounds,
                vertical,
                forward,
                steps,
            );
            let frame = self.frame();
            let (offset, most) = self.first(&container, &frame)?.0.scroll;
            Ok(if forward { offset < most } else { offset > 0 })
        };
        let to_end = |forward, most: u64| {
            (0..most).map(|_| step(forward)).find(|more| !matches!(more, Ok(true))).transpose().map(|_| true)
        };
        match verb {
            "Forward" | "Backward" => step(verb == "Forward"),
            "ToEnd" | "ToBeginning" => to_end(verb == "ToEnd", self.count(2)?),
            "To" => {
                let target = self.selector(1)?;
                let shows = || {
                    let frame = self.frame();
                    let (list, package) = self.first(&container, &frame)?;
                    Ok(list
                        .walk()
                        .skip(1)
                        .any(|view| target.accepts((view, package), Engine::UiSelector, self.android.api)))
                };
                if shows()? || to_end(false, MAX_SWIPES)? && shows()? {
                    return Ok(true);
                }
                for _ in 0..MAX_SWIPES {
                    if !step(true)? || shows()? {
                        break;
                    }
                }
                shows()
            }
            _ => Err(Error::Protocol(-32601, "method not found")),
        }
    }
}
