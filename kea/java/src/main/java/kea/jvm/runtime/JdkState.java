package kea.jvm.runtime;

import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.HttpURLConnection;
import java.net.ProxySelector;
import java.net.ResponseCache;
import java.net.URL;
import java.net.URLConnection;
import java.security.Provider;
import java.security.Security;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.HttpsURLConnection;

/** The JDK's settings that an app can change, as they were before its process began. */
final class JdkState {
  /** These have setters that work only once. */
  private static final List<Field> FACTORIES =
      List.of(
          Internals.field(URL.class, "factory"), Internals.field(URLConnection.class, "factory"));

  private static final Field URL_HANDLERS = Internals.field(URL.class, "handlers");

  private final Locale locale = Locale.getDefault();
  private final TimeZone zone = TimeZone.getDefault();
  private final Properties properties = (Properties) System.getProperties().clone();
  private final Provider[] providers = Security.getProviders();
  private final CookieHandler cookies = CookieHandler.getDefault();
  private final ResponseCache responses = ResponseCache.getDefault();
  private final ProxySelector proxies = ProxySelector.getDefault();
  private final Authenticator authenticator = Authenticator.getDefault();
  private final boolean followRedirects = HttpURLConnection.getFollowRedirects();
  private final HostnameVerifier hostnames = HttpsURLConnection.getDefaultHostnameVerifier();
  private final Thread.UncaughtExceptionHandler handler =
      Thread.getDefaultUncaughtExceptionHandler();
  private final InputStream in = System.in;
  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private final Map<Field, Object> factories = new HashMap<>();

  JdkState() {
    FACTORIES.forEach(field -> factories.put(field, Internals.get(field, null)));
  }

  void restore() {
    Locale.setDefault(locale);
    TimeZone.setDefault(zone);
    System.getProperties().keySet().retainAll(properties.keySet());
    System.getProperties().putAll(properties);
    Thread.setDefaultUncaughtExceptionHandler(handler);
    System.setIn(in);
    System.setOut(out);
    System.setErr(err);
    restoreNetworking();
    restoreProviders();
    removeLogHandlersOfApp();
  }

  private void restoreNetworking() {
    CookieHandler.setDefault(cookies);
    ResponseCache.setDefault(responses);
    ProxySelector.setDefault(proxies);
    Authenticator.setDefault(authenticator);
    HttpURLConnection.setFollowRedirects(followRedirects);
    HttpsURLConnection.setDefaultHostnameVerifier(hostnames);
    factories.forEach((field, value) -> Internals.set(field, null, value));
    ((Map<?, ?>) Internals.get(URL_HANDLERS, null)).values().removeIf(AppClassLoader::made);
  }

  private void restoreProviders() {
    Provider[] now = Security.getProviders();
    if (!Arrays.equals(now, providers, (a, b) -> a == b ? 0 : 1)) {
      Arrays.stream(now).forEach(provider -> Security.removeProvider(provider.getName()));
      Arrays.stream(providers).forEach(Security::addProvider);
    }
  }

  private static void removeLogHandlersOfApp() {
    LogManager logs = LogManager.getLogManager();
    for (String name : Collections.list(logs.getLoggerNames())) {
      Logger logger = logs.getLogger(name);
      for (Handler handler : logger == null ? new Handler[0] : logger.getHandlers()) {
        if (AppClassLoader.made(handler) || AppClassLoader.made(handler.getFormatter())) {
          logger.removeHandler(handler);
        }
      }
    }
  }
}
