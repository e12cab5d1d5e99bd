package kea.jvm.system.data;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import kea.jvm.process.Layout;
import kea.jvm.runtime.Clock;

/** The media that a new device has. */
public final class Samples {
  public static final File RINGTONE = Layout.DATA.resolve("system/media/Chime.wav").toFile();

  /** Readers of EXIF take a file of under 5,000 bytes for no photo at all. */
  private static final int PHOTO_WIDTH = 1280;

  private static final int SAMPLE_RATE = 8000;
  private static byte[] jpeg;

  private Samples() {}

  static void write() {
    write(SharedFiles.at("DCIM/Camera/IMG_0001.jpg"), jpeg());
    write(SharedFiles.at("Pictures/Landscape.jpg"), jpeg());
    write(RINGTONE, silence());
  }

  private static void write(File file, byte[] content) {
    try {
      Files.createDirectories(file.toPath().getParent());
      Files.write(file.toPath(), content);
      file.setLastModified(Clock.currentTimeMillis());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A sun over a meadow, in the shape of a photo. */
  public static Bitmap picture(int width) {
    int height = width * 3 / 4;
    Bitmap bitmap = Bitmap.createBitmap(width, height, Bitmap.Config.ARGB_8888);
    Canvas canvas = new Canvas(bitmap);
    canvas.drawColor(0xff87ceeb);
    Paint paint = new Paint();
    paint.setColor(Color.YELLOW);
    canvas.drawCircle(width / 4f, height / 4f, height / 8f, paint);
    paint.setColor(0xff3c8d2f);
    canvas.drawRect(0, height * 2 / 3f, width, height, paint);
    return bitmap;
  }

  public static synchronized byte[] jpeg() {
    if (jpeg == null) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      picture(PHOTO_WIDTH).compress(Bitmap.CompressFormat.JPEG, 90, out);
      jpeg = out.toByteArray();
    }
    return jpeg.clone();
  }

  /** A WAV file of one second: PCM, one channel, 16 bits. */
  private static byte[] silence() {
    int bytes = 2 * SAMPLE_RATE;
    ByteBuffer wav = ByteBuffer.allocate(44 + bytes).order(ByteOrder.LITTLE_ENDIAN);
    wav.put(ascii("RIFF")).putInt(36 + bytes).put(ascii("WAVEfmt ")).putInt(16);
    wav.putShort((short) 1).putShort((short) 1).putInt(SAMPLE_RATE).putInt(bytes);
    wav.putShort((short) 2).putShort((short) 16).put(ascii("data")).putInt(bytes);
    return wav.array();
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }
}
