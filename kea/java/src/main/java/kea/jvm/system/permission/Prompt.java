package kea.jvm.system.permission;

import android.app.Activity;
import android.content.Intent;
import android.content.pm.PackageManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.packages.PackageService;
import kea.jvm.system.page.Page;
import kea.jvm.system.page.StandIn;
import kea.tree.Window;

/** The dialog that asks the user for runtime permissions, one group after another. */
final class Prompt implements StandIn {
  private final Launch launch;
  private final Permissions permissions;
  private final String appLabel;
  private final List<String> asked;
  private final List<Group> open = new ArrayList<>();

  Prompt(Launch launch, Permissions permissions, String appLabel) {
    this.launch = launch;
    this.permissions = permissions;
    this.appLabel = appLabel;
    String[] names =
        launch.intent().getStringArrayExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES);
    asked = names == null ? List.of() : Arrays.asList(names);
    for (Group group :
        asked.stream().filter(permissions::isAskable).map(Group::of).distinct().toList()) {
      if (permissions.holdsAnyOf(group)) {
        permissions.grant(group, asked);
      } else {
        open.add(group);
      }
    }
    finishIfAnswered();
  }

  @Override
  public boolean isTranslucent() {
    return true;
  }

  @Override
  public Page page() {
    Page page = new Page(PackageService.PERMISSION_CONTROLLER, Window.Kind.PERMISSION).asDialog();
    if (open.isEmpty()) {
      return page;
    }
    Group group = open.get(0);
    page.text("permission_message", "Allow %s to %s?".formatted(appLabel, group.request));
    if (group == Group.CAMERA || group == Group.LOCATION || group == Group.MICROPHONE) {
      page.button("permission_allow_foreground_only_button", "While using the app", this::allow);
    } else {
      page.button("permission_allow_button", "Allow", this::allow);
    }
    boolean isFinal = permissions.wasDeniedOnce(group);
    return page.button(
        isFinal ? "permission_deny_and_dont_ask_again_button" : "permission_deny_button",
        "Don’t allow",
        this::deny);
  }

  private void allow() {
    permissions.grant(open.remove(0), asked);
    finishIfAnswered();
  }

  private void deny() {
    permissions.deny(open.remove(0));
    finishIfAnswered();
  }

  private void finishIfAnswered() {
    if (open.isEmpty()) {
      int[] results =
          asked.stream().mapToInt(name -> permissions.check(name, InstalledApp.UID)).toArray();
      launch.finish(
          Activity.RESULT_OK,
          new Intent(PackageManager.ACTION_REQUEST_PERMISSIONS)
              .putExtra(
                  PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES, asked.toArray(String[]::new))
              .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_RESULTS, results));
    }
  }
}
