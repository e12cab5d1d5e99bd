package kea.jvm.patch;

import android.webkit.WebViewFactoryProvider;
import kea.jvm.link.Patch;
import kea.jvm.runtime.AppProcess;
import kea.jvm.system.web.BlankBrowser;

/** The WebView of a phone is a native library of another package. */
@Patch("android.webkit.WebViewFactory")
final class WebPatch {
  private WebPatch() {}

  public static WebViewFactoryProvider getProvider() {
    return AppProcess.current().local(BlankBrowser.class, BlankBrowser::new).provider();
  }
}
