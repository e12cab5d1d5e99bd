package kea.jvm.system.hardware;

import android.hardware.Sensor;
import android.hardware.SensorEvent;
import android.hardware.SensorEventListener;
import android.hardware.SensorManager;
import android.hardware.input.InputSensorInfo;
import android.os.Handler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Clock;

/** The sensors of a phone that is held upright and still. Each gives a listener one reading. */
public final class Sensors {
  private record Kind(int type, String name, float range, float... reading) {}

  private record Subscription(SensorEventListener listener, Sensor sensor) {}

  private static final float G = SensorManager.GRAVITY_EARTH;
  private static final float HALF_ROOT = 0.70710677f;
  private static final int PERIOD_MICROS = 10_000;
  private static final List<Kind> KINDS =
      List.of(
          new Kind(Sensor.TYPE_ACCELEROMETER, "Accelerometer", 4 * G, 0, G, 0),
          new Kind(Sensor.TYPE_MAGNETIC_FIELD, "Magnetometer", 2000, 0, -48, -6),
          new Kind(Sensor.TYPE_ORIENTATION, "Orientation", 360, 0, -90, 0),
          new Kind(Sensor.TYPE_GYROSCOPE, "Gyroscope", 16, 0, 0, 0),
          new Kind(Sensor.TYPE_LIGHT, "Light", 40_000, 200),
          new Kind(
              Sensor.TYPE_PRESSURE, "Pressure", 1100, SensorManager.PRESSURE_STANDARD_ATMOSPHERE),
          new Kind(Sensor.TYPE_PROXIMITY, "Proximity", 5, 5),
          new Kind(Sensor.TYPE_GRAVITY, "Gravity", 2 * G, 0, G, 0),
          new Kind(Sensor.TYPE_LINEAR_ACCELERATION, "Linear acceleration", 2 * G, 0, 0, 0),
          new Kind(
              Sensor.TYPE_ROTATION_VECTOR, "Rotation vector", 1, HALF_ROOT, 0, 0, HALF_ROOT, 0));

  private final List<Sensor> all = KINDS.stream().map(Sensors::describe).toList();
  private final List<Subscription> awaited = Collections.synchronizedList(new ArrayList<>());

  private Sensors() {}

  public static Sensors ofProcess() {
    return AppProcess.current().local(Sensors.class, Sensors::new);
  }

  private static Sensor describe(Kind kind) {
    // The proximity sensor is the one that wakes the phone.
    int flags = kind.type() == Sensor.TYPE_PROXIMITY ? 1 : 0;
    return new Sensor(
        new InputSensorInfo(
            kind.name(),
            "kea",
            1,
            kind.type(),
            kind.type(),
            kind.range(),
            0.01f,
            1,
            PERIOD_MICROS,
            0,
            0,
            "",
            "",
            0,
            flags,
            0));
  }

  public List<Sensor> list() {
    return all;
  }

  public void listen(SensorEventListener listener, Sensor sensor, Handler handler) {
    Subscription subscription = new Subscription(listener, sensor);
    awaited.add(subscription);
    handler.postDelayed(() -> report(subscription), PERIOD_MICROS / 1000);
  }

  /** With no sensor, it is for all of them. */
  public void stop(SensorEventListener listener, Sensor sensor) {
    awaited.removeIf(
        each -> each.listener() == listener && (sensor == null || each.sensor() == sensor));
  }

  private void report(Subscription due) {
    if (awaited.removeIf(each -> each == due)) {
      float[] values = KINDS.get(all.indexOf(due.sensor())).reading().clone();
      due.listener()
          .onSensorChanged(
              new SensorEvent(
                  due.sensor(),
                  SensorManager.SENSOR_STATUS_ACCURACY_HIGH,
                  Clock.nanoTime(),
                  values));
    }
  }
}
