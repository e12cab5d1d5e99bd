package kea.jvm.system.hardware;

import android.Manifest;
import android.net.ConnectivityManager;
import android.net.LinkProperties;
import android.net.Network;
import android.net.NetworkCapabilities;
import android.net.NetworkInfo;
import android.net.NetworkRequest;
import android.os.Handler;
import android.os.Message;
import android.os.Messenger;
import android.os.RemoteException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.permission.Permissions;
import kea.jvm.system.process.Processes;

/** {@code IConnectivityManager}: Wi-Fi, or no network. */
@Ignores({
  "getProxyForNetwork",
  "getGlobalProxy",
  "releasePendingNetworkRequest",
  "reportNetworkConnectivity"
})
final class ConnectivityService {
  private static final int WIFI_ID = 100;

  private final Processes processes;
  private final Permissions permissions;
  private final Connection connection;
  private final List<Listener> listeners = new ArrayList<>();
  private int requests;

  /** A request that Wi-Fi satisfies. */
  private record Listener(NetworkRequest request, Messenger app) {}

  ConnectivityService(Processes processes, Permissions permissions, Connection connection) {
    this.processes = processes;
    this.permissions = permissions;
    this.connection = connection;
    connection.onChange(() -> listeners.forEach(this::tell));
    processes.onEnd(end -> listeners.clear());
  }

  private void enforceAccess() {
    permissions.enforce("ConnectivityService", Manifest.permission.ACCESS_NETWORK_STATE);
  }

  @Call
  Network getActiveNetwork() {
    enforceAccess();
    return connection.isOnline() ? new Network(WIFI_ID) : null;
  }

  @Call
  Network[] getAllNetworks() {
    return Stream.ofNullable(getActiveNetwork()).toArray(Network[]::new);
  }

  @Call
  NetworkInfo getActiveNetworkInfo() {
    return getNetworkInfoForUid(getActiveNetwork());
  }

  @Call
  NetworkInfo getNetworkInfoForUid(Network network) {
    return exists(network) ? getNetworkInfo(ConnectivityManager.TYPE_WIFI) : null;
  }

  @Call
  NetworkInfo getNetworkInfo(int type) {
    return isNetworkSupported(type)
        ? describe(type, connection.isOnline() && type == ConnectivityManager.TYPE_WIFI)
        : null;
  }

  static NetworkInfo describe(int type, boolean isConnected) {
    NetworkInfo info = new NetworkInfo(type, 0, ConnectivityManager.getNetworkTypeName(type), "");
    info.setDetailedState(
        isConnected ? NetworkInfo.DetailedState.CONNECTED : NetworkInfo.DetailedState.DISCONNECTED,
        null,
        null);
    info.setIsAvailable(true);
    return info;
  }

  @Call
  NetworkInfo[] getAllNetworkInfo() {
    return new NetworkInfo[] {
      getNetworkInfo(ConnectivityManager.TYPE_MOBILE), getNetworkInfo(ConnectivityManager.TYPE_WIFI)
    };
  }

  @Call
  boolean isNetworkSupported(int type) {
    enforceAccess();
    return type == ConnectivityManager.TYPE_MOBILE
        || type == ConnectivityManager.TYPE_WIFI
        || type == ConnectivityManager.TYPE_VPN;
  }

  @Call
  NetworkCapabilities getNetworkCapabilities(Network network) {
    return exists(network) ? capabilities() : null;
  }

  @Call
  LinkProperties getLinkProperties(Network network) {
    return exists(network) ? link() : null;
  }

  @Call
  boolean isActiveNetworkMetered() {
    return getActiveNetwork() == null;
  }

  @Call
  boolean isDefaultNetworkActive() {
    return connection.isOnline();
  }

  @Call
  int getRestrictBackgroundStatusByCaller() {
    return ConnectivityManager.RESTRICT_BACKGROUND_STATUS_DISABLED;
  }

  @Call
  NetworkRequest listenForNetwork(NetworkCapabilities need, Messenger app) {
    enforceAccess();
    return register(need, app, 0);
  }

  /** With no need, it follows the default network. */
  @Call
  NetworkRequest requestNetwork(
      int uid, NetworkCapabilities need, int type, Messenger app, int timeout) {
    permissions.enforce(
        "ConnectivityService",
        need == null
            ? Manifest.permission.ACCESS_NETWORK_STATE
            : Manifest.permission.CHANGE_NETWORK_STATE);
    return register(need == null ? new NetworkCapabilities() : need, app, timeout);
  }

  /** The app's side drops what is already on its way. */
  @Call
  void releaseNetworkRequest(NetworkRequest request) {
    listeners.removeIf(listener -> listener.request().requestId == request.requestId);
  }

  private NetworkRequest register(NetworkCapabilities need, Messenger app, int timeout) {
    NetworkRequest request =
        new NetworkRequest(
            new NetworkCapabilities(need),
            ConnectivityManager.TYPE_NONE,
            ++requests,
            NetworkRequest.Type.LISTEN);
    Listener listener = new Listener(request, app);
    boolean fits = need.satisfiedByNetworkCapabilities(capabilities());
    if (fits) {
      listeners.add(listener);
    }
    if (fits && connection.isOnline()) {
      tell(listener);
    } else if (timeout > 0) {
      Message message = message(request, ConnectivityManager.CALLBACK_UNAVAIL);
      processes.send(thread -> Handler.getMain().postDelayed(() -> send(app, message), timeout));
    }
    return request;
  }

  private void tell(Listener listener) {
    int what =
        connection.isOnline()
            ? ConnectivityManager.CALLBACK_AVAILABLE
            : ConnectivityManager.CALLBACK_LOST;
    Message message = message(listener.request(), what);
    message.getData().putParcelable("Network", new Network(WIFI_ID));
    message.getData().putParcelable("NetworkCapabilities", capabilities());
    message.getData().putParcelable("LinkProperties", link());
    processes.send(thread -> listener.app().send(message));
  }

  private static Message message(NetworkRequest request, int what) {
    Message message = new Message();
    message.what = what;
    message.getData().putParcelable("NetworkRequest", request);
    return message;
  }

  private static void send(Messenger app, Message message) {
    try {
      app.send(message);
    } catch (RemoteException e) {
      throw new IllegalStateException("a call within one process failed", e);
    }
  }

  private boolean exists(Network network) {
    return getActiveNetwork() != null && network != null && network.getNetId() == WIFI_ID;
  }

  private static NetworkCapabilities capabilities() {
    NetworkCapabilities wifi =
        new NetworkCapabilities().addTransportType(NetworkCapabilities.TRANSPORT_WIFI);
    IntStream.of(
            NetworkCapabilities.NET_CAPABILITY_INTERNET,
            NetworkCapabilities.NET_CAPABILITY_VALIDATED,
            NetworkCapabilities.NET_CAPABILITY_NOT_METERED,
            NetworkCapabilities.NET_CAPABILITY_NOT_ROAMING,
            NetworkCapabilities.NET_CAPABILITY_NOT_CONGESTED,
            NetworkCapabilities.NET_CAPABILITY_NOT_SUSPENDED,
            NetworkCapabilities.NET_CAPABILITY_NOT_VCN_MANAGED,
            NetworkCapabilities.NET_CAPABILITY_FOREGROUND)
        .forEach(wifi::addCapability);
    return wifi;
  }

  private static LinkProperties link() {
    LinkProperties link = new LinkProperties();
    link.setInterfaceName("wlan0");
    return link;
  }
}
