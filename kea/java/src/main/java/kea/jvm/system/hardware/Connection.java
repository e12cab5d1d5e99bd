package kea.jvm.system.hardware;

import java.util.ArrayList;
import java.util.List;
import kea.jvm.net.Ports;
import kea.jvm.runtime.AppProcess;

/** Whether Wi-Fi is connected. It leads to the ports of the host that were opened, if any. */
public final class Connection {
  private final List<Runnable> watchers = new ArrayList<>();
  private volatile boolean isOnline = AppProcess.isNetworkAllowed();

  public Connection() {
    Ports.setCut(false);
  }

  public boolean isOnline() {
    return isOnline;
  }

  /** The caller holds the system's lock. */
  public void setOnline(boolean online) {
    if (online != isOnline) {
      isOnline = online;
      Ports.setCut(!online);
      watchers.forEach(Runnable::run);
    }
  }

  public void onChange(Runnable watcher) {
    watchers.add(watcher);
  }
}
