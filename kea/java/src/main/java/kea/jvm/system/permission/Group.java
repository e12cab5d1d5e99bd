package kea.jvm.system.permission;

import java.util.stream.Stream;

/** Runtime permissions that the user is asked for at once. */
enum Group {
  CALENDAR("access your calendar", "\\w+_CALENDAR"),
  CALL_LOG("access your phone call logs", "\\w+_CALL_LOG|PROCESS_OUTGOING_CALLS"),
  CAMERA("take pictures and record video", "CAMERA"),
  CONTACTS("access your contacts", "\\w+_CONTACTS|GET_ACCOUNTS"),
  LOCATION("access this device’s location", "ACCESS_(FINE|COARSE|BACKGROUND)_LOCATION"),
  MICROPHONE("record audio", "RECORD_AUDIO"),
  NEARBY_DEVICES("find and connect to nearby devices", "BLUETOOTH_\\w+|UWB_RANGING|NEARBY_\\w+"),
  NOTIFICATIONS("send you notifications", "POST_NOTIFICATIONS"),
  PHONE("make and manage phone calls", "\\w*PHONE\\w*|USE_SIP|ADD_VOICEMAIL|ACCEPT_HANDOVER"),
  AUDIO("access music and audio on this device", "READ_MEDIA_AUDIO"),
  VISUAL("access photos and videos on this device", "READ_MEDIA_\\w+|ACCESS_MEDIA_LOCATION"),
  SENSORS("access sensor data about your vital signs", "BODY_SENSORS\\w*"),
  ACTIVITY("access your physical activity", "ACTIVITY_RECOGNITION"),
  SMS("send and view SMS messages", "\\w+_(SMS|MMS|WAP_PUSH|CELL_BROADCASTS)"),
  STORAGE("access photos, videos, music, and other files on this device", "\\w+_EXTERNAL_STORAGE"),
  ADDITIONAL("perform an additional action", ".*");

  final String request;
  private final String members;

  Group(String request, String members) {
    this.request = request;
    this.members = members;
  }

  static Group of(String permission) {
    String name = permission.substring(permission.lastIndexOf('.') + 1);
    return Stream.of(values())
        .filter(group -> name.matches(group.members))
        .findFirst()
        .orElseThrow();
  }
}
