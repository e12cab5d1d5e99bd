package kea.jvm.binder;

import android.os.Binder;
import android.os.IBinder;
import android.os.IInterface;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The system's services, by the names that {@code ServiceManager} knows them by. */
public final class Binders {
  /** Guards the whole modelled system. No code of the app may run under it. */
  public static final Object LOCK = new Object();

  private final Map<String, Service> services = new HashMap<>();
  private final Set<String> omitted = new HashSet<>();

  /** Adds models to a service. Several may share one, each with its own {@link Call} methods. */
  public void serve(String name, Object... models) {
    service(name).models.addAll(List.of(models));
  }

  public void omit(String... names) {
    omitted.addAll(List.of(names));
  }

  /** Every name that is not omitted has a service. One with no model makes up all its answers. */
  public IBinder named(String name) {
    synchronized (LOCK) {
      return omitted.contains(name) ? null : service(name);
    }
  }

  private Service service(String name) {
    return services.computeIfAbsent(name, key -> new Service());
  }

  /** An object of the system that is handed to the app, such as a window session. */
  public static <T extends IInterface> T objectOf(Class<T> type, Object... models) {
    Service service = new Service();
    service.models.addAll(List.of(models));
    return type.cast(service.queryLocalInterface(type.getName()));
  }

  /** Learns its interface from the first {@code asInterface} that is applied to it. */
  private static final class Service extends Binder {
    private final List<Object> models = new ArrayList<>();
    private final Map<String, IInterface> faces = new HashMap<>();

    @Override
    public IInterface queryLocalInterface(String descriptor) {
      synchronized (LOCK) {
        return faces.computeIfAbsent(descriptor, key -> Dispatcher.proxy(key, this, models));
      }
    }
  }
}
