package kea.jvm.runtime.libcore;

import dalvik.system.BlockGuard;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URL;
import java.net.URLConnection;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Replaces;

/**
 * Asks StrictMode before the main thread uses the network, as libcore does. That is where {@code
 * NetworkOnMainThreadException} comes from.
 */
public final class Network {
  private static final Pattern NUMERIC_HOST = Pattern.compile("[\\d.]*|.*:.*");

  private Network() {}

  @Replaces(InetAddress.class)
  public static InetAddress getByName(String host) throws UnknownHostException {
    return getAllByName(host)[0];
  }

  @Replaces(InetAddress.class)
  public static InetAddress[] getAllByName(String host) throws UnknownHostException {
    if (host != null && !NUMERIC_HOST.matcher(host).matches()) {
      guard();
    }
    return InetAddress.getAllByName(host);
  }

  @Replaces(InetAddress.class)
  public static InetAddress getLocalHost() {
    guard();
    return InetAddress.getLoopbackAddress();
  }

  @Replaces(Socket.class)
  public static void connect(Socket socket, SocketAddress address) throws IOException {
    guard();
    socket.connect(address);
  }

  @Replaces(Socket.class)
  public static void connect(Socket socket, SocketAddress address, int timeout) throws IOException {
    guard();
    socket.connect(address, timeout);
  }

  @Replaces(URL.class)
  public static InputStream openStream(URL url) throws IOException {
    return getInputStream(url.openConnection());
  }

  @Replaces(URLConnection.class)
  public static void connect(URLConnection connection) throws IOException {
    guard(connection);
    connection.connect();
  }

  @Replaces(URLConnection.class)
  public static InputStream getInputStream(URLConnection connection) throws IOException {
    guard(connection);
    return connection.getInputStream();
  }

  @Replaces(URLConnection.class)
  public static OutputStream getOutputStream(URLConnection connection) throws IOException {
    guard(connection);
    return connection.getOutputStream();
  }

  @Replaces(HttpURLConnection.class)
  public static int getResponseCode(HttpURLConnection connection) throws IOException {
    guard(connection);
    return connection.getResponseCode();
  }

  /** A response that has already come can be read on any thread. */
  private static void guard(URLConnection connection) {
    if (connection instanceof HttpURLConnection
        && !AppProcess.isAppClass(connection.getClass())
        && AppProcess.current().local(Used.class, Used::new).connections.add(connection)) {
      guard();
    }
  }

  private static void guard() {
    if (AppProcess.current().isMainThread(Thread.currentThread())) {
      BlockGuard.getThreadPolicy().onNetwork();
    }
  }

  private static final class Used {
    final Set<URLConnection> connections =
        Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  }
}
