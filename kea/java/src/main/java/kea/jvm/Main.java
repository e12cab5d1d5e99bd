package kea.jvm;

import android.content.pm.PackageParser;
import android.util.Log;
import com.google.common.base.Throwables;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import kea.jvm.device.Session;
import kea.jvm.net.Ports;
import kea.jvm.process.AndroidProcess;
import kea.jvm.process.Boot;
import kea.jvm.record.DeviceLog;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Unsupported;
import kea.jvm.system.SystemServer;
import kea.jvm.system.packages.InstalledApp;
import kea.wire.Channel;
import org.json.JSONException;
import org.json.JSONObject;

/** The runner: {@code --seed N [--grant-perm] [--port P]...}, with the protocol on its pipes. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    PrintStream diagnostics = System.err;
    try {
      run(List.of(args));
      Runtime.getRuntime().halt(0);
    } catch (Throwable e) {
      e.printStackTrace(diagnostics);
      Runtime.getRuntime().halt(1);
    }
  }

  private static void run(List<String> args) throws IOException, JSONException {
    Channel channel = new Channel(System.in, new FileOutputStream(FileDescriptor.out));
    System.setIn(InputStream.nullInputStream());
    System.setOut(DeviceLog.stream(Log.INFO, "System.out"));
    System.setErr(DeviceLog.stream(Log.WARN, "System.err"));
    for (int i = 0; i < args.size(); i++) {
      if (args.get(i).equals("--port")) {
        Ports.forward(Integer.parseInt(args.get(i + 1)));
        AppProcess.setNetworkAllowed(true);
      }
    }
    Unsupported.setListener(Main::endProcessForWantOf);
    Boot.framework();
    InstalledApp app;
    try {
      app = new InstalledApp();
    } catch (PackageParser.PackageParserException e) {
      String cause = Throwables.getRootCause(e).toString();
      channel.greet(new JSONObject().put("refused", "Android cannot read it: " + cause));
      return;
    }
    long seed = Long.parseLong(args.get(args.indexOf("--seed") + 1));
    new Session(channel, app, seed, args.contains("--grant-perm")).serve();
  }

  private static void endProcessForWantOf(String need, Throwable where) {
    AndroidProcess process = SystemServer.current().processes.running();
    if (process != null) {
      process.lack(need, where);
    }
  }
}
