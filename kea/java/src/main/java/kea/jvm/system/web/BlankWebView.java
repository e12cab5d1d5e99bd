package kea.jvm.system.web;

import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.webkit.WebSettings;
import android.webkit.WebView;
import android.webkit.WebViewProvider;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import kea.jvm.binder.Empty;
import kea.jvm.record.MadeUp;
import kea.jvm.runtime.Unsupported;
import org.robolectric.fakes.RoboWebSettings;

/**
 * The inside of a WebView that takes its place in a layout but shows nothing. Many apps make one
 * long before they show it, so only a page that is seen or touched is unsupported.
 */
public final class BlankWebView {
  public static final String NEED = "a WebView page";

  private final WebView.PrivateAccess access;
  private final WebSettings settings = new RoboWebSettings();
  private final Object face;
  private String url;

  BlankWebView(WebView.PrivateAccess access) {
    this.access = access;
    Class<?>[] faces = {
      WebViewProvider.class,
      WebViewProvider.ViewDelegate.class,
      WebViewProvider.ScrollDelegate.class
    };
    face =
        Proxy.newProxyInstance(
            WebView.class.getClassLoader(), faces, (proxy, call, given) -> answer(call, given));
  }

  WebViewProvider provider() {
    return (WebViewProvider) face;
  }

  private Object answer(Method call, Object[] arguments) throws Throwable {
    switch (call.getName()) {
      case "getViewDelegate", "getScrollDelegate" -> {
        return face;
      }
      case "getSettings" -> {
        return settings;
      }
      case "getUrl", "getOriginalUrl" -> {
        return url;
      }
      case "getHandler", "findFocus" -> {
        return arguments[0];
      }
      case "loadUrl", "postUrl" -> load((String) arguments[0]);
      case "loadData", "loadDataWithBaseURL" -> load("data:");
      case "onMeasure" ->
          access.setMeasuredDimension(size((int) arguments[0]), size((int) arguments[1]));
      case "onInitializeAccessibilityNodeInfo" -> {
        // Only one that has a page keeps its class, which is how the device finds pages.
        if (url == null) {
          ((AccessibilityNodeInfo) arguments[0]).setClassName(View.class.getName());
        }
      }
      case "onTouchEvent" -> {
        if (url != null) {
          Unsupported.need(NEED);
        }
      }
      default -> {
        return asPlainView(call, arguments);
      }
    }
    return Empty.valueOf(call.getReturnType());
  }

  private void load(String address) {
    MadeUp.effect("WebView.loadUrl");
    if (address != null && !address.startsWith("javascript:") && !address.equals("about:blank")) {
      url = address;
    }
  }

  private static int size(int spec) {
    return View.MeasureSpec.getMode(spec) == View.MeasureSpec.EXACTLY
        ? View.MeasureSpec.getSize(spec)
        : View.MeasureSpec.getSize(spec) / 2;
  }

  private Object asPlainView(Method call, Object[] arguments) throws Throwable {
    try {
      return WebView.PrivateAccess.class
          .getMethod("super_" + call.getName(), call.getParameterTypes())
          .invoke(access, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } catch (NoSuchMethodException e) {
      Class<?> type = call.getReturnType();
      if (call.getDeclaringClass() == WebViewProvider.class && !type.isPrimitive()) {
        MadeUp.nullAnswer("WebView." + call.getName(), type);
      }
      return Empty.valueOf(type);
    }
  }
}
