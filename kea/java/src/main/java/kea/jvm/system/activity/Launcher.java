package kea.jvm.system.activity;

import android.app.Activity;
import android.content.ComponentName;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.packages.OtherApps;
import kea.jvm.system.page.Page;

/** The home screen and Recents. */
public final class Launcher {
  private static final String PACKAGE = "com.android.launcher3";
  static final ComponentName HOME = new ComponentName(PACKAGE, PACKAGE + ".Launcher");

  private final InstalledApp app;
  private final Components components;
  private final Tasks tasks;
  private final Lifecycles lifecycles;
  private final ActivityStarter starter;
  private boolean showsRecents;
  private String chosenActivity;

  public Launcher(
      InstalledApp app,
      OtherApps others,
      Components components,
      Tasks tasks,
      Lifecycles lifecycles,
      ActivityStarter starter) {
    this.app = app;
    this.components = components;
    this.tasks = tasks;
    this.lifecycles = lifecycles;
    this.starter = starter;
    IntentFilter home = new IntentFilter(Intent.ACTION_MAIN);
    home.addCategory(Intent.CATEGORY_HOME);
    home.addCategory(Intent.CATEGORY_DEFAULT);
    // The user has chosen this launcher, so another one brings up no chooser.
    home.setPriority(IntentFilter.SYSTEM_HIGH_PRIORITY);
    others.add(HOME, "Launcher", launch -> this::page, home).launchMode =
        ActivityInfo.LAUNCH_SINGLE_INSTANCE;
  }

  public void goHome() {
    showsRecents = false;
    starter.start(new Intent(Intent.ACTION_MAIN).addCategory(Intent.CATEGORY_HOME), null);
  }

  /** Opens Recents, or goes from there to the task that was in front. */
  public void toggleRecents() {
    if (isInFront() && showsRecents) {
      leaveRecents();
    } else {
      goHome();
      showsRecents = true;
    }
  }

  /** Has the icon start another of the app's activities, unless this is null. */
  public void chooseActivity(String className) {
    chosenActivity = className;
  }

  public void launchApp() {
    showsRecents = false;
    Intent icon = components.launchIntent();
    if (icon != null) {
      if (chosenActivity != null) {
        icon.setClassName(app.packageName(), chosenActivity);
      }
      starter.start(icon, null);
    }
  }

  /** Back, while a stand-in is in front. */
  public void back() {
    if (!isInFront()) {
      lifecycles.finish(tasks.top(), Activity.RESULT_CANCELED, null);
    } else if (showsRecents) {
      leaveRecents();
    }
  }

  private boolean isInFront() {
    return tasks.top().name().equals(HOME);
  }

  private void leaveRecents() {
    showsRecents = false;
    tasks.all.stream().filter(Launcher::isRecent).findFirst().ifPresent(this::open);
  }

  private static boolean isRecent(Task task) {
    return !task.living().isEmpty()
        && !task.founder.name().equals(HOME)
        && (task.founder.info.flags & ActivityInfo.FLAG_EXCLUDE_FROM_RECENTS) == 0;
  }

  private void open(Task task) {
    showsRecents = false;
    tasks.toFront(task);
    lifecycles.update();
  }

  private Page page() {
    Page page = new Page(PACKAGE);
    if (!showsRecents) {
      return page.text("workspace", "Home").button("icon", app.label(), this::launchApp);
    }
    page.text("overview_panel", "Recent apps");
    for (Task task : tasks.all.stream().filter(Launcher::isRecent).toList()) {
      CharSequence label =
          task.founder.standIn == null ? app.label() : task.founder.info.nonLocalizedLabel;
      page.button("snapshot", label.toString(), () -> open(task));
    }
    return page;
  }
}
