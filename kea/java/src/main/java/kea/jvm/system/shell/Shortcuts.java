package kea.jvm.system.shell;

import android.content.Intent;
import android.content.IntentSender;
import android.content.pm.PackageManager;
import android.content.pm.ParceledListSlice;
import android.content.pm.ShortcutInfo;
import android.content.pm.ShortcutManager;
import com.android.internal.infra.AndroidFuture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.binder.Parcels;
import kea.jvm.process.Blame;
import kea.jvm.record.MadeUp;
import kea.jvm.system.packages.Components;

/** {@code IShortcutService}, with a launcher that pins nothing. */
@Ignores({
  "reportShortcutUsed",
  "enableShortcuts",
  "isRequestPinItemSupported",
  "getRateLimitResetTime"
})
final class Shortcuts {
  private static final int MOST = 15;
  private static final int CALLS_PER_DAY = 10;
  private static final int ICON_PIXELS = 252;

  private final Components components;
  private Map<String, ShortcutInfo> dynamic = new LinkedHashMap<>();

  Shortcuts(Components components) {
    this.components = components;
  }

  @Call
  boolean setDynamicShortcuts(String packageName, ParceledListSlice<ShortcutInfo> given) {
    return publish(new LinkedHashMap<>(), given.getList());
  }

  @Call
  boolean addDynamicShortcuts(String packageName, ParceledListSlice<ShortcutInfo> given) {
    return publish(new LinkedHashMap<>(dynamic), given.getList());
  }

  /** Makes room by dropping the shortcut of the lowest rank. */
  @Call
  void pushDynamicShortcut(String packageName, ShortcutInfo given) {
    ShortcutInfo shortcut = accept(given);
    dynamic.remove(shortcut.getId());
    List<ShortcutInfo> rivals = rivalsOf(shortcut, dynamic);
    if (rivals.size() >= MOST) {
      dynamic.remove(
          Collections.max(rivals, Comparator.comparingInt(ShortcutInfo::getRank)).getId());
    }
    dynamic.put(shortcut.getId(), shortcut);
  }

  @Call
  boolean updateShortcuts(String packageName, ParceledListSlice<ShortcutInfo> given) {
    for (ShortcutInfo update : given.getList()) {
      if (dynamic.containsKey(update.getId())) {
        dynamic.get(update.getId()).copyNonNullFieldsFrom(copy(update));
      }
    }
    return true;
  }

  @Call
  void removeDynamicShortcuts(String packageName, List<String> ids) {
    ids.forEach(dynamic::remove);
  }

  @Call
  void removeLongLivedShortcuts(String packageName, List<String> ids) {
    removeDynamicShortcuts(packageName, ids);
  }

  @Call
  void disableShortcuts(String packageName, List<String> ids) {
    removeDynamicShortcuts(packageName, ids);
  }

  @Call
  void removeAllDynamicShortcuts() {
    dynamic.clear();
  }

  @Call
  ParceledListSlice<ShortcutInfo> getShortcuts(String packageName, int kinds) {
    if ((kinds & ShortcutManager.FLAG_MATCH_MANIFEST) != 0 && declaresShortcuts()) {
      MadeUp.answer("IShortcutService.getShortcuts of the manifest");
    }
    List<ShortcutInfo> found = new ArrayList<>();
    if ((kinds & ShortcutManager.FLAG_MATCH_DYNAMIC) != 0) {
      dynamic.values().forEach(shortcut -> found.add(copy(shortcut)));
    }
    return new ParceledListSlice<>(found);
  }

  @Call
  void requestPinShortcut(
      String packageName,
      ShortcutInfo shortcut,
      IntentSender result,
      int user,
      AndroidFuture<String> isAccepted) {
    isAccepted.complete("false");
  }

  @Call
  int getMaxShortcutCountPerActivity() {
    return MOST;
  }

  @Call
  int getRemainingCallCount() {
    return CALLS_PER_DAY;
  }

  @Call
  int getIconMaxDimensions() {
    return ICON_PIXELS;
  }

  private boolean publish(Map<String, ShortcutInfo> next, List<ShortcutInfo> given) {
    given.stream().map(this::accept).forEach(shortcut -> next.put(shortcut.getId(), shortcut));
    if (next.values().stream().anyMatch(shortcut -> rivalsOf(shortcut, next).size() > MOST)) {
      throw Blame.onApp(new IllegalArgumentException("Max number of dynamic shortcuts exceeded"));
    }
    dynamic = next;
    return true;
  }

  private static List<ShortcutInfo> rivalsOf(ShortcutInfo shortcut, Map<String, ShortcutInfo> all) {
    return all.values().stream()
        .filter(other -> other.getActivity().equals(shortcut.getActivity()))
        .toList();
  }

  private ShortcutInfo accept(ShortcutInfo given) {
    ShortcutInfo shortcut = copy(given);
    if (shortcut.getActivity() == null) {
      Intent icon = components.launchIntent();
      if (icon == null) {
        throw Blame.onApp(
            new IllegalStateException(
                "Launcher activity not found for package " + given.getPackage()));
      }
      shortcut.setActivity(icon.getComponent());
    }
    shortcut.enforceMandatoryFields(false);
    shortcut.addFlags(ShortcutInfo.FLAG_DYNAMIC);
    return shortcut;
  }

  /** A phone does not give icons back either. */
  private static ShortcutInfo copy(ShortcutInfo shortcut) {
    return Parcels.copy(
        shortcut.clone(ShortcutInfo.CLONE_REMOVE_FOR_CREATOR), ShortcutInfo.CREATOR);
  }

  private boolean declaresShortcuts() {
    Intent icon = components.launchIntent();
    return icon != null
        && components.activities(icon, null, PackageManager.GET_META_DATA).stream()
            .map(found -> found.activityInfo.metaData)
            .anyMatch(data -> data != null && data.containsKey("android.app.shortcuts"));
  }
}
