package kea.jvm.system.content;

import android.app.ActivityThread;
import android.app.ContentProviderHolder;
import android.content.ContentProvider;
import android.content.Context;
import android.content.IContentProvider;
import android.content.pm.ApplicationInfo;
import android.content.pm.ProviderInfo;
import android.os.Binder;
import android.os.IBinder;
import android.os.IInterface;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;

/** A provider of the system, made at its first call, when the system's lock is not held. */
final class SystemProvider implements InvocationHandler {
  private final IBinder binder = new Binder();
  private final ProviderInfo info = new ProviderInfo();
  private final Supplier<ContentProvider> maker;
  private IContentProvider made;

  private SystemProvider(String authority, Supplier<ContentProvider> maker) {
    this.maker = maker;
    info.authority = authority;
    info.name = authority;
    info.packageName = "android";
    info.exported = true;
    info.grantUriPermissions = true;
    info.applicationInfo = new ApplicationInfo();
    info.applicationInfo.packageName = info.packageName;
  }

  static ContentProviderHolder holder(String authority, Supplier<ContentProvider> maker) {
    SystemProvider provider = new SystemProvider(authority, maker);
    Class<?>[] face = {IContentProvider.class};
    ContentProviderHolder holder = new ContentProviderHolder(provider.info);
    holder.provider =
        (IContentProvider) Proxy.newProxyInstance(face[0].getClassLoader(), face, provider);
    holder.noReleaseNeeded = true;
    return holder;
  }

  @Override
  public Object invoke(Object proxy, Method call, Object[] arguments) throws Throwable {
    if (call.getDeclaringClass() == Object.class) {
      return call.getName().equals("equals") ? proxy == arguments[0] : call.invoke(this);
    }
    if (call.getDeclaringClass() == IInterface.class) {
      return binder;
    }
    try {
      return call.invoke(provider(), arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private synchronized IContentProvider provider() {
    if (made == null) {
      Context app = ActivityThread.currentApplication();
      ContentProvider provider = maker.get();
      provider.attachInfo(
          app == null ? ActivityThread.currentActivityThread().getSystemContext() : app, info);
      made = provider.getIContentProvider();
    }
    return made;
  }
}
