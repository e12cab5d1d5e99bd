package kea.jvm.system.hardware;

import android.Manifest;
import android.content.Context;
import android.os.Build;
import android.telephony.CellIdentity;
import android.telephony.CellIdentityGsm;
import android.telephony.SubscriptionManager;
import android.telephony.TelephonyManager;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.Blame;
import kea.jvm.runtime.Unsupported;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.permission.Permissions;

/** The services of a GSM phone with an empty SIM slot. */
final class Telephony {
  private Telephony() {}

  static void install(Binders binders, Permissions permissions, int targetSdk) {
    Guard guard = new Guard(permissions, targetSdk);
    binders.serve(Context.TELEPHONY_SERVICE, new Phone(guard));
    binders.serve("iphonesubinfo", new Subscriber(guard));
    binders.serve("isub", new Subscriptions());
    binders.serve("telephony.registry", new Registry());
    binders.serve(Context.TELECOM_SERVICE, new Calls());
    binders.serve("isms", new Messages(permissions));
  }

  private record Guard(Permissions permissions, int targetSdk) {
    void readState(String call) {
      permissions.enforce(call, Manifest.permission.READ_PHONE_STATE);
    }

    /** Since Android 10 no app gets one. An older app that has the permission is spared a crash. */
    String identifier(String call) {
      if (targetSdk >= Build.VERSION_CODES.Q
          || !permissions.has(Manifest.permission.READ_PHONE_STATE)) {
        throw Blame.onApp(
            new SecurityException(
                "%s: The uid %d does not meet the requirements to access device identifiers."
                    .formatted(call, InstalledApp.UID)));
      }
      return null;
    }
  }

  @Ignores({
    "getCallState",
    "getCallStateForSubscription",
    "getDataState",
    "getDataStateForSubId",
    "getDataActivity",
    "getDataActivityForSubId",
    "hasIccCard",
    "hasIccCardUsingSlotIndex",
    "isDataEnabled",
    "isUserDataEnabled",
    "isDataEnabledForReason",
    "getAllCellInfo",
    "getLine1NumberForDisplay"
  })
  private record Phone(Guard guard) {
    @Call
    int getActivePhoneTypeForSlot() {
      return TelephonyManager.PHONE_TYPE_GSM;
    }

    @Call
    int getSimStateForSlotIndex() {
      return TelephonyManager.SIM_STATE_ABSENT;
    }

    @Call
    String getNetworkCountryIsoForPhone() {
      return "";
    }

    @Call
    int getNetworkTypeForSubscriber() {
      if (guard.targetSdk() > Build.VERSION_CODES.Q) {
        guard.readState("getNetworkTypeForSubscriber");
      }
      return TelephonyManager.NETWORK_TYPE_UNKNOWN;
    }

    @Call
    int getDataNetworkTypeForSubscriber() {
      guard.readState("getDataNetworkTypeForSubscriber");
      return TelephonyManager.NETWORK_TYPE_UNKNOWN;
    }

    /** An empty identity, which the app is given as null. */
    @Call
    CellIdentity getCellLocation() {
      guard
          .permissions()
          .enforce(
              "getCellLocation",
              Manifest.permission.ACCESS_COARSE_LOCATION,
              Manifest.permission.ACCESS_FINE_LOCATION);
      return new CellIdentityGsm();
    }

    @Call
    String getDeviceSoftwareVersionForSlot() {
      guard.readState("getDeviceSoftwareVersionForSlot");
      return "00";
    }

    @Call
    String getDeviceIdWithFeature() {
      return guard.identifier("getDeviceId");
    }

    @Call
    String getImeiForSlot() {
      return guard.identifier("getImeiForSlot");
    }
  }

  private record Subscriber(Guard guard) {
    @Call
    String getSubscriberIdForSubscriber() {
      return guard.identifier("getSubscriberIdForSubscriber");
    }

    @Call
    String getIccSerialNumberForSubscriber() {
      return guard.identifier("getIccSerialNumber");
    }

    @Call
    String getLine1NumberForSubscriber() {
      guard
          .permissions()
          .enforce(
              "getLine1Number",
              Manifest.permission.READ_PHONE_STATE,
              Manifest.permission.READ_SMS,
              Manifest.permission.READ_PHONE_NUMBERS);
      return null;
    }
  }

  @Ignores({
    "getActiveSubscriptionInfo",
    "getActiveSubscriptionInfoForSimSlotIndex",
    "getActiveSubscriptionInfoList",
    "getActiveSubInfoCount",
    "getActiveSubIdList",
    "getPhoneId"
  })
  private static final class Subscriptions {
    @Call
    int getDefaultSubId() {
      return SubscriptionManager.INVALID_SUBSCRIPTION_ID;
    }

    @Call
    int getDefaultDataSubId() {
      return getDefaultSubId();
    }

    @Call
    int getDefaultVoiceSubId() {
      return getDefaultSubId();
    }

    @Call
    int getDefaultSmsSubId() {
      return getDefaultSubId();
    }

    @Call
    int getActiveDataSubscriptionId() {
      return getDefaultSubId();
    }

    @Call
    int getSubId() {
      return getDefaultSubId();
    }

    @Call
    int getSlotIndex() {
      return SubscriptionManager.INVALID_SIM_SLOT_INDEX;
    }
  }

  @Ignores({
    "listenWithEventList",
    "addOnSubscriptionsChangedListener",
    "removeOnSubscriptionsChangedListener"
  })
  private static final class Registry {}

  @Ignores({"getCallState", "getCallStateUsingPackage", "isInCall"})
  private static final class Calls {}

  private record Messages(Permissions permissions) {
    @Call
    void sendTextForSubscriber() {
      permissions.enforce("Sending SMS message", Manifest.permission.SEND_SMS);
      Unsupported.need("a SIM to send an SMS");
    }

    @Call
    void sendMultipartTextForSubscriber() {
      sendTextForSubscriber();
    }
  }
}
