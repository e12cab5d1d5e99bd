package kea.jvm.system.hardware;

import android.Manifest;
import android.location.GeocoderParams;
import android.location.IGeocodeListener;
import android.location.ILocationCallback;
import android.location.Location;
import android.location.LocationManager;
import android.location.LocationRequest;
import android.location.provider.ProviderProperties;
import android.os.ICancellationSignal;
import android.os.RemoteException;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.Blame;
import kea.jvm.system.permission.Permissions;
import kea.jvm.system.process.Processes;

/** {@code ILocationManager}: location is on, and never gets a fix. */
@Ignores({
  "unregisterLocationListener",
  "unregisterLocationPendingIntent",
  "unregisterGnssStatusCallback",
  "unregisterGnssNmeaCallback",
  "removeGeofence",
  "sendExtraCommand"
})
final class LocationService {
  private static final List<String> PROVIDERS =
      List.of(
          LocationManager.PASSIVE_PROVIDER,
          LocationManager.NETWORK_PROVIDER,
          LocationManager.FUSED_PROVIDER,
          LocationManager.GPS_PROVIDER);

  private final Processes processes;
  private final Permissions permissions;

  LocationService(Processes processes, Permissions permissions) {
    this.processes = processes;
    this.permissions = permissions;
  }

  private void enforceAccess() {
    permissions.enforce(
        "LocationManagerService",
        Manifest.permission.ACCESS_COARSE_LOCATION,
        Manifest.permission.ACCESS_FINE_LOCATION);
  }

  private void enforceProvider(String provider) {
    if (!hasProvider(provider)) {
      throw Blame.onApp(
          new IllegalArgumentException("provider \"" + provider + "\" does not exist"));
    }
  }

  @Call
  boolean isLocationEnabledForUser() {
    return true;
  }

  @Call
  boolean hasProvider(String provider) {
    return provider != null && PROVIDERS.contains(provider);
  }

  @Call
  boolean isProviderEnabledForUser(String provider) {
    return hasProvider(provider);
  }

  @Call
  List<String> getAllProviders() {
    return new ArrayList<>(PROVIDERS);
  }

  @Call
  List<String> getProviders() {
    boolean mayLocate =
        permissions.has(Manifest.permission.ACCESS_COARSE_LOCATION)
            || permissions.has(Manifest.permission.ACCESS_FINE_LOCATION);
    return mayLocate ? getAllProviders() : new ArrayList<>();
  }

  @Call
  String getBestProvider() {
    return getProviders().isEmpty() ? null : LocationManager.FUSED_PROVIDER;
  }

  @Call
  ProviderProperties getProviderProperties(String provider) {
    enforceProvider(provider);
    boolean isGps = provider.equals(LocationManager.GPS_PROVIDER);
    return new ProviderProperties.Builder()
        .setHasSatelliteRequirement(isGps)
        .setAccuracy(
            provider.equals(LocationManager.NETWORK_PROVIDER)
                ? ProviderProperties.ACCURACY_COARSE
                : ProviderProperties.ACCURACY_FINE)
        .setPowerUsage(
            isGps ? ProviderProperties.POWER_USAGE_HIGH : ProviderProperties.POWER_USAGE_LOW)
        .build();
  }

  @Call
  Location getLastLocation() {
    enforceAccess();
    return null;
  }

  @Call
  ICancellationSignal getCurrentLocation(
      String provider, LocationRequest request, ILocationCallback callback) {
    registerLocationListener(provider);
    processes.send(thread -> callback.onLocation(null));
    return null;
  }

  @Call
  void registerLocationListener(String provider) {
    enforceAccess();
    enforceProvider(provider);
  }

  @Call
  void registerLocationPendingIntent(String provider) {
    registerLocationListener(provider);
  }

  @Call
  void registerGnssStatusCallback() {
    permissions.enforce("LocationManagerService", Manifest.permission.ACCESS_FINE_LOCATION);
  }

  @Call
  void registerGnssNmeaCallback() {
    registerGnssStatusCallback();
  }

  @Call
  boolean geocoderIsPresent() {
    return true;
  }

  /** The caller blocks until it is answered, and the listener only hands the answer over. */
  @Call
  void getFromLocation(
      double latitude, double longitude, int most, GeocoderParams params, IGeocodeListener listener)
      throws RemoteException {
    getFromLocationName(null, 0, 0, 0, 0, most, params, listener);
  }

  @Call
  void getFromLocationName(
      String name,
      double south,
      double west,
      double north,
      double east,
      int most,
      GeocoderParams params,
      IGeocodeListener listener)
      throws RemoteException {
    listener.onResults("Service not Available", List.of());
  }
}
