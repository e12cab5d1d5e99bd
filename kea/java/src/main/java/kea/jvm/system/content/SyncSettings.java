package kea.jvm.system.content;

import android.accounts.Account;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;

/** The calls of {@code IContentService} about syncing. Settings are kept, but no adapter runs. */
@Ignores({
  "isSyncActive",
  "isSyncPending",
  "isSyncPendingAsUser",
  "getCurrentSyncs",
  "cancelSync",
  "addStatusChangeListener",
  "removeStatusChangeListener"
})
public final class SyncSettings {
  private static final int UNKNOWN = -1;

  private record Target(Account account, String authority) {}

  private final Set<Target> automatic = new HashSet<>();
  private final Map<Target, Integer> syncable = new HashMap<>();
  private boolean isMasterOn = true;

  @Call
  boolean getMasterSyncAutomatically() {
    return isMasterOn;
  }

  @Call
  void setMasterSyncAutomaticallyAsUser(boolean isOn) {
    isMasterOn = isOn;
  }

  @Call
  boolean getSyncAutomatically(Account account, String authority) {
    return automatic.contains(new Target(account, authority));
  }

  @Call
  void setSyncAutomaticallyAsUser(Account account, String authority, boolean isOn) {
    if (isOn) {
      automatic.add(new Target(account, authority));
    } else {
      automatic.remove(new Target(account, authority));
    }
  }

  @Call
  int getIsSyncable(Account account, String authority) {
    return syncable.getOrDefault(new Target(account, authority), UNKNOWN);
  }

  @Call
  void setIsSyncable(Account account, String authority, int state) {
    syncable.put(new Target(account, authority), Integer.signum(state));
  }
}
