//! SimpleTask #843: turning the display changes the task that is being typed.

use kea::prelude::*;

#[kea::initializer]
fn get_past_the_welcome(app: &App) {
    for button in [id("login"), id("permission_allow_button"), id("button1")] {
        if app.screen().has(&button) {
            app.find(button).click();
        }
    }
}

#[kea::property(when = |s| s.has(text("Add Task")) && s.has(id("taskText")))]
fn typed_task_survives_rotation(app: &App) {
    let task = app.draw(words());
    app.find(id("taskText")).set_text(&task);
    app.rotate(Orientation::Landscape);
    app.rotate(Orientation::Portrait);
    app.expect(id("taskText")).to_have_text(&task);
}
