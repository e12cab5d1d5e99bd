package kea.jvm.system.web;

import android.webkit.CookieManager;
import android.webkit.RoboCookieManager;
import android.webkit.WebStorage;
import android.webkit.WebView;
import android.webkit.WebViewFactoryProvider;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import kea.jvm.record.MadeUp;
import kea.jvm.runtime.Unsupported;

/** What a process gets in place of the system's WebView package. */
public final class BlankBrowser {
  private static final String USER_AGENT = "Mozilla/5.0 (Linux; Android 14; wv) AppleWebKit/537.36";

  private final CookieManager cookies = new RoboCookieManager();
  private final Object face =
      Proxy.newProxyInstance(
          WebView.class.getClassLoader(),
          new Class<?>[] {WebViewFactoryProvider.class, WebViewFactoryProvider.Statics.class},
          (proxy, call, arguments) -> answer(call, arguments));

  public WebViewFactoryProvider provider() {
    return (WebViewFactoryProvider) face;
  }

  @SuppressWarnings("deprecation")
  private Object answer(Method call, Object[] arguments) {
    return switch (call.getName()) {
      case "createWebView" -> new BlankWebView((WebView.PrivateAccess) arguments[1]).provider();
      case "getStatics" -> face;
      case "getCookieManager" -> cookies;
      case "getWebStorage" -> new WebStorage();
      case "getDefaultUserAgent" -> USER_AGENT;
      case "findAddress" -> null;
      default -> {
        if (call.getReturnType() != void.class) {
          Unsupported.need("WebView's " + call.getName());
        }
        MadeUp.effect("WebView." + call.getName());
        yield null;
      }
    };
  }
}
