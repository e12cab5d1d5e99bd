package kea.lab;

import android.graphics.Bitmap;
import android.graphics.Color;
import android.os.SystemClock;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** What the sandbox must keep from an app. */
final class Reach {
  private static final List<Bitmap> HOARD = new ArrayList<>();

  private Reach() {}

  static void run(String[] words) throws IOException {
    switch (words[1]) {
      case "file" -> read(String.join(" ", List.of(words).subList(2, words.length)));
      case "environment" -> environment();
      case "port" -> connect(Integer.parseInt(words[2]));
      case "memory" -> hoard(Integer.parseInt(words[2]));
      case "afterlife" -> linger();
      default -> Lab.say("there is no command " + words[1]);
    }
  }

  private static void read(String path) throws IOException {
    try (BufferedReader file = new BufferedReader(new FileReader(path))) {
      Lab.say(file.readLine());
    }
  }

  /** Its own, and that of each process that it can see. */
  private static void environment() {
    System.getenv().forEach((name, value) -> Lab.say(name + "=" + value));
    for (File process : new File("/proc").listFiles((folder, name) -> name.matches("\\d+"))) {
      File variables = new File(process, "environ");
      Lab.attempt(
          () -> Lab.say(new String(Files.readAllBytes(variables.toPath())).replace('\0', '\n')));
    }
  }

  private static void connect(int port) throws IOException {
    try (Socket socket = new Socket("127.0.0.1", port)) {
      Lab.say(new BufferedReader(new InputStreamReader(socket.getInputStream())).readLine());
    }
  }

  /** A bitmap's pixels lie outside Java's heap. */
  private static void hoard(int megabytes) {
    while (HOARD.size() < megabytes) {
      Bitmap bitmap = Bitmap.createBitmap(512, 512, Bitmap.Config.ARGB_8888);
      bitmap.eraseColor(Color.RED);
      HOARD.add(bitmap);
    }
  }

  /** Keeps its JVM from ending by itself. */
  private static void linger() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> SystemClock.sleep(Integer.MAX_VALUE)));
    SystemClock.sleep(Integer.MAX_VALUE);
  }
}
