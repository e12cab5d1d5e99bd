package kea.jvm.system.activity;

import android.app.Activity;
import android.app.ActivityManager;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.content.res.Resources;
import android.content.res.TypedArray;
import android.os.IBinder;
import java.util.List;
import java.util.function.Function;
import kea.jvm.binder.Parcels;
import kea.jvm.record.MadeUp;
import kea.jvm.system.activity.ActivityRecord.Caller;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.packages.OtherApps;
import kea.jvm.system.page.StandIn;

/** Resolves an intent to an activity, and starts that. */
public final class ActivityStarter {
  private static final int RESOLVING =
      PackageManager.MATCH_DEFAULT_ONLY | PackageManager.GET_META_DATA;

  private final InstalledApp app;
  private final OtherApps others;
  private final Components components;
  private final Tasks tasks;
  private final Lifecycles lifecycles;

  public ActivityStarter(
      InstalledApp app,
      OtherApps others,
      Components components,
      Tasks tasks,
      Lifecycles lifecycles) {
    this.app = app;
    this.others = others;
    this.components = components;
    this.tasks = tasks;
    this.lifecycles = lifecycles;
  }

  /** Starts an activity from outside any other. Returns one of {@code ActivityManager.START_*}. */
  public int start(Intent intent, String type) {
    return start(intent, type, null, null, -1);
  }

  /** As {@code startActivityForResult} from the activity of a token, which may be null. */
  public int start(Intent given, String type, IBinder from, String who, int requestCode) {
    ActivityRecord source = tasks.of(from);
    Intent intent = Parcels.copy(given);
    Caller caller = source == null || requestCode < 0 ? null : new Caller(source, who, requestCode);
    if (source != null && (intent.getFlags() & Intent.FLAG_ACTIVITY_FORWARD_RESULT) != 0) {
      if (caller != null) {
        return ActivityManager.START_FORWARD_AND_REQUEST_CONFLICT;
      }
      caller = source.caller;
      source.caller = null;
    }
    List<ResolveInfo> found = components.activities(intent, type, RESOLVING);
    if (found.isEmpty()) {
      if (intent.getComponent() == null && others.mayLackHandlerOf(intent.getAction())) {
        MadeUp.answer("whether an app handles " + intent.getAction());
      }
      return intent.getComponent() == null
          ? ActivityManager.START_INTENT_NOT_RESOLVED
          : ActivityManager.START_CLASS_NOT_FOUND;
    }
    if (source != null && source.standIn == null) {
      others.enforceRestrictions(intent);
    }
    if (found.size() > 1 && found.get(0).priority == found.get(1).priority) {
      intent = Intent.createChooser(intent, "Open with");
      found = components.activities(intent, null, RESOLVING);
    }
    ActivityInfo info = found.get(0).activityInfo;
    ActivityRecord record =
        new ActivityRecord(info, intent.setComponent(info.getComponentName()), caller);
    int result = new Placement(tasks, lifecycles, record, source).place();
    if (record.task != null) {
      create(record);
    }
    lifecycles.update();
    return result;
  }

  /** Starts each activity from the one before it. */
  public int startAll(Intent[] intents, String[] types, IBinder from) {
    IBinder source = from;
    for (int i = 0; i < intents.length; i++) {
      int result = start(intents[i], types[i], source, null, -1);
      if (!ActivityManager.isStartResultSuccessful(result)) {
        return result;
      }
      source = tasks.top().token;
    }
    return ActivityManager.START_SUCCESS;
  }

  /** Gives a result to the activity of a token, as {@code createPendingResult} arranges. */
  public void giveResult(IBinder to, String who, int requestCode, int resultCode, Intent data) {
    ActivityRecord waiting = tasks.of(to);
    if (waiting != null) {
      lifecycles.answer(new Caller(waiting, who, requestCode), resultCode, data);
    }
  }

  private void create(ActivityRecord record) {
    Function<StandIn.Launch, StandIn> maker = others.makerOf(record.name());
    if (maker == null) {
      record.isOpaque = isOpaque(record.info);
    } else {
      // It may finish while it is being made, and must be known as a stand-in by then.
      record.standIn = () -> null;
      record.standIn = maker.apply(new Launch(record));
      record.isOpaque = !record.standIn.isTranslucent();
    }
  }

  private boolean isOpaque(ActivityInfo info) {
    Resources.Theme theme = app.resources().newTheme();
    theme.applyStyle(info.getThemeResource(), true);
    int[] attributes = {android.R.attr.windowIsFloating, android.R.attr.windowIsTranslucent};
    try (TypedArray style = theme.obtainStyledAttributes(attributes)) {
      return !style.getBoolean(0, false) && !style.getBoolean(1, false);
    }
  }

  private final class Launch implements StandIn.Launch {
    private final ActivityRecord record;

    Launch(ActivityRecord record) {
      this.record = record;
    }

    @Override
    public Intent intent() {
      return record.intent;
    }

    @Override
    public void finish(int resultCode, Intent data) {
      lifecycles.finish(record, resultCode, data);
    }

    @Override
    public void forward(Intent intent) {
      Intent next = new Intent(intent).addFlags(Intent.FLAG_ACTIVITY_FORWARD_RESULT);
      start(next, next.getType(), record.token, null, -1);
      finish(Activity.RESULT_CANCELED, null);
    }
  }
}
