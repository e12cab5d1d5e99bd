package kea.jvm.binder;

import android.content.Intent;
import android.os.Bundle;
import android.os.Parcel;
import android.os.Parcelable;

/**
 * Copies values as a trip to another process does. The app meets the same faults as on a phone, and
 * the system keeps no object of a class that will die with the app's process.
 */
public final class Parcels {
  private Parcels() {}

  public static Intent copy(Intent intent) {
    return copy(intent, Intent.CREATOR);
  }

  public static Bundle copy(Bundle bundle) {
    return copy(bundle, Bundle.CREATOR);
  }

  public static <T extends Parcelable> T copy(T value, Parcelable.Creator<T> creator) {
    if (value == null) {
      return null;
    }
    Parcel parcel = Parcel.obtain();
    try {
      value.writeToParcel(parcel, 0);
      parcel.setDataPosition(0);
      return creator.createFromParcel(parcel);
    } finally {
      parcel.recycle();
    }
  }
}
