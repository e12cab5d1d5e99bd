<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="kea.lab">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="34"/>
  <uses-permission android:name="android.permission.INTERNET"/>
  <uses-permission android:name="android.permission.POST_NOTIFICATIONS"/>
  <uses-permission android:name="android.permission.READ_CONTACTS"/>
  <uses-permission android:name="android.permission.USE_EXACT_ALARM"/>
  <application android:label="Lab" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Activities$Main" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN"/>
        <category android:name="android.intent.category.LAUNCHER"/>
      </intent-filter>
    </activity>
    <activity android:name=".Activities$A" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.VIEW"/>
        <category android:name="android.intent.category.DEFAULT"/>
        <category android:name="android.intent.category.BROWSABLE"/>
        <data android:scheme="lab" android:host="open"/>
      </intent-filter>
    </activity>
    <activity android:name=".Activities$B"/>
    <activity android:name=".Activities$Top" android:launchMode="singleTop"/>
    <activity android:name=".Activities$Task" android:launchMode="singleTask"/>
    <activity android:name=".Activities$Alone" android:launchMode="singleInstance"/>
    <activity android:name=".Activities$Apart" android:taskAffinity="kea.apart"/>
    <activity android:name=".Activities$Fleeting" android:noHistory="true"/>
    <activity android:name=".Activities$Glass" android:theme="@android:style/Theme.Translucent.NoTitleBar"/>
    <activity android:name=".Activities$Flexible" android:configChanges="orientation|screenSize|screenLayout"/>
    <activity android:name=".Activities$Half" android:configChanges="orientation"/>
    <activity android:name=".Activities$Upright" android:screenOrientation="portrait"/>
    <activity android:name=".Activities$Wide" android:screenOrientation="landscape"/>
    <service android:name=".Components$Worker"/>
    <service android:name=".Components$Job" android:permission="android.permission.BIND_JOB_SERVICE"/>
    <receiver android:name=".Components$Receiver" android:exported="true"/>
    <provider android:name=".Components$Provider" android:authorities="kea.lab"/>
  </application>
</manifest>
