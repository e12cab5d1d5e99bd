package kea.jvm.system.settings;

import android.os.Bundle;
import android.os.UserHandle;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;

/** {@code IUserManager}: one user, who has unlocked the device and has no restrictions. */
@Ignores({"hasUserRestriction", "isDemoUser", "isRestricted", "getUserSerialNumber"})
public final class UserService {
  @Call
  boolean isUserUnlockingOrUnlocked() {
    return true;
  }

  @Call
  boolean isUserUnlocked() {
    return true;
  }

  @Call
  boolean isUserRunning() {
    return true;
  }

  @Call
  String getProfileType() {
    return "";
  }

  @Call
  int[] getProfileIds() {
    return new int[] {UserHandle.USER_SYSTEM};
  }

  @Call
  Bundle getUserRestrictions() {
    return new Bundle();
  }

  @Call
  Bundle getApplicationRestrictions() {
    return new Bundle();
  }
}
