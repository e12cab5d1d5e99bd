<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="kea.iconless">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="34"/>
  <application android:label="Iconless">
    <activity android:name="kea.lab.Activities$Main"/>
  </application>
</manifest>
