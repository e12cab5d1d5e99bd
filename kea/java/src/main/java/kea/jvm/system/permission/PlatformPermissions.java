package kea.jvm.system.permission;

import android.content.pm.PackageItemInfo;
import android.content.pm.PermissionGroupInfo;
import android.content.pm.PermissionInfo;
import android.content.res.ApkAssets;
import android.content.res.XmlResourceParser;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import kea.jvm.process.Layout;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;

/** The permissions and groups that the framework's own manifest declares. */
final class PlatformPermissions {
  private static final String ANDROID = "http://schemas.android.com/apk/res/android";

  static final Map<String, PermissionInfo> PERMISSIONS = new LinkedHashMap<>();
  static final Map<String, PermissionGroupInfo> GROUPS = new LinkedHashMap<>();

  static {
    try (XmlResourceParser xml =
        ApkAssets.loadFromPath(Layout.FRAMEWORK_RESOURCES.toString())
            .openXml("AndroidManifest.xml")) {
      while (xml.next() != XmlPullParser.END_DOCUMENT) {
        if (xml.getEventType() == XmlPullParser.START_TAG) {
          read(xml);
        }
      }
    } catch (IOException | XmlPullParserException e) {
      throw new IllegalStateException("cannot read the framework's manifest", e);
    }
  }

  private PlatformPermissions() {}

  private static void read(XmlResourceParser xml) {
    if (xml.getName().equals("permission")) {
      PermissionInfo info = named(new PermissionInfo(), xml);
      info.protectionLevel = xml.getAttributeIntValue(ANDROID, "protectionLevel", 0);
      info.group = xml.getAttributeValue(ANDROID, "permissionGroup");
      info.descriptionRes = xml.getAttributeResourceValue(ANDROID, "description", 0);
      info.flags = PermissionInfo.FLAG_INSTALLED;
      PERMISSIONS.put(info.name, info);
    } else if (xml.getName().equals("permission-group")) {
      PermissionGroupInfo info = named(new PermissionGroupInfo(), xml);
      info.descriptionRes = xml.getAttributeResourceValue(ANDROID, "description", 0);
      GROUPS.put(info.name, info);
    }
  }

  private static <T extends PackageItemInfo> T named(T info, XmlResourceParser xml) {
    info.packageName = "android";
    info.name = xml.getAttributeValue(ANDROID, "name");
    info.labelRes = xml.getAttributeResourceValue(ANDROID, "label", 0);
    info.icon = xml.getAttributeResourceValue(ANDROID, "icon", 0);
    return info;
  }
}
