package kea.jvm.system.service;

import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ServiceInfo;
import android.os.Binder;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kea.jvm.runtime.Clock;

/** What the system knows of a service, from its first start or binding until it is destroyed. */
final class ServiceRecord {
  /** A start that the service has not finished with. */
  record Start(int id, Intent intent, int flags) {}

  /** One intent's binder, and those who use it. */
  static final class Binding {
    final Intent intent;
    final List<Connection> connections = new ArrayList<>();
    IBinder binder;
    boolean isRequested;
    boolean isPublished;
    boolean isBound;
    boolean wantsRebind;

    Binding(Intent intent) {
      this.intent = intent;
    }
  }

  record Connection(Object key, Services.Client client, boolean creates) {}

  final IBinder token = new Binder();
  final ServiceInfo info;
  final List<Start> starts = new ArrayList<>();
  final List<Binding> bindings = new ArrayList<>();
  final long since = Clock.uptimeMillis();
  boolean isCreated;
  boolean isStarted;
  boolean isSticky;
  int lastStartId;

  boolean isForeground;
  int foregroundType;
  int notificationId;
  boolean owesForeground;
  Clock.Alarm foregroundTimeout;

  ServiceRecord(ServiceInfo info) {
    this.info = info;
  }

  ComponentName name() {
    return info.getComponentName();
  }

  /** The binding of an intent, or null. */
  Binding bindingOf(Intent intent) {
    return bindings.stream().filter(b -> b.intent.filterEquals(intent)).findFirst().orElse(null);
  }

  Stream<Connection> connections() {
    return bindings.stream().flatMap(binding -> binding.connections.stream());
  }

  boolean isNeeded() {
    return isStarted || connections().anyMatch(Connection::creates);
  }
}
