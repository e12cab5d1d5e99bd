package kea.agent;

import android.net.LocalServerSocket;
import android.net.LocalSocket;
import android.os.Handler;
import android.os.Looper;
import java.io.IOException;
import kea.wire.Channel;
import org.json.JSONException;

/**
 * kea's agent on an Android device. {@code app_process} runs it with the name of an abstract
 * socket. It serves one connection there, and exits.
 */
public final class Main implements Runnable, Thread.UncaughtExceptionHandler {
  private static final int ROOT_UID = 0;
  private static final int SHELL_UID = 2000;
  private static final int CONNECT_WITHIN_MILLIS = 120_000;
  private static final int STACK_BYTES = 16 << 20;

  private final String socketName;
  private volatile boolean isConnected;

  private Main(String socketName) {
    this.socketName = socketName;
  }

  @SuppressWarnings("deprecation")
  public static void main(String[] arguments) {
    // Later builds of Android 14 need a main looper as the accessibility client is made.
    Looper.prepareMainLooper();
    final Main main = new Main(arguments[0]);
    Thread.setDefaultUncaughtExceptionHandler(main);
    Runnable giveUp =
        new Runnable() {
          @Override
          public void run() {
            if (!main.isConnected) {
              System.exit(1);
            }
          }
        };
    new Handler(Looper.getMainLooper()).postDelayed(giveUp, CONNECT_WITHIN_MILLIS);
    new Thread(null, main, "kea-agent", STACK_BYTES).start();
    Looper.loop();
  }

  @Override
  public void run() {
    Events events = new Events();
    Session session = new Session(new AutomatedPhone(events), events);
    try {
      LocalSocket socket = accept();
      isConnected = true;
      session.serve(new Channel(socket.getInputStream(), socket.getOutputStream()));
    } catch (IOException e) {
      uncaughtException(Thread.currentThread(), e);
    } catch (JSONException e) {
      // Its message quotes the request, which may hold a password.
      System.err.println("Error: a request is not JSON");
      System.exit(1);
    }
    // The system frees its place for an automation client as the process dies.
    System.exit(0);
  }

  /** Any app can find an abstract socket. adbd connects as the shell, or as root. */
  public static boolean mayConnect(int uid) {
    return uid == SHELL_UID || uid == ROOT_UID;
  }

  private LocalSocket accept() throws IOException {
    LocalServerSocket server = new LocalServerSocket(socketName);
    try {
      System.out.println("kea agent listening as " + android.os.Process.myPid());
      System.out.flush();
      while (true) {
        LocalSocket socket = server.accept();
        if (mayConnect(socket.getPeerCredentials().getUid())) {
          return socket;
        }
        socket.close();
      }
    } finally {
      server.close();
    }
  }

  /** Android's own handler would write to the log, and ask the system for a crash dialog. */
  @Override
  public void uncaughtException(Thread thread, Throwable failure) {
    failure.printStackTrace();
    System.exit(1);
  }
}
