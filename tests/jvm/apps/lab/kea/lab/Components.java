package kea.lab;

import android.app.AlarmManager;
import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationManager;
import android.app.PendingIntent;
import android.app.Service;
import android.app.job.JobInfo;
import android.app.job.JobParameters;
import android.app.job.JobScheduler;
import android.app.job.JobService;
import android.content.BroadcastReceiver;
import android.content.ComponentName;
import android.content.ContentProvider;
import android.content.ContentValues;
import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.ServiceConnection;
import android.database.ContentObserver;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.Binder;
import android.os.IBinder;
import android.os.SystemClock;
import android.widget.Toast;

/** The app's components other than activities, and the commands that use them. */
public final class Components {
  private static final Uri ROWS = Uri.parse("content://kea.lab/rows");
  private static final long HOUR = 3_600_000;
  private static final ServiceConnection CONNECTION =
      new ServiceConnection() {
        @Override
        public void onServiceConnected(ComponentName name, IBinder binder) {
          Lab.say("connected");
        }

        @Override
        public void onServiceDisconnected(ComponentName name) {
          Lab.say("disconnected");
        }
      };

  private Components() {}

  static void run(Context context, String command) {
    Intent worker = new Intent(context, Worker.class);
    switch (command) {
      case "start" -> context.startService(worker);
      case "stop" -> context.stopService(worker);
      case "bind" -> context.bindService(worker, CONNECTION, Context.BIND_AUTO_CREATE);
      case "unbind" -> context.unbindService(CONNECTION);
      case "send" -> context.sendBroadcast(new Intent(context, Receiver.class).setAction("sent"));
      case "send_ordered" -> sendOrdered(context);
      case "query" -> query(context);
      case "alarm" -> setAlarm(context);
      case "job" -> scheduleJob(context);
      case "toast" -> Toast.makeText(context, "Toasted", Toast.LENGTH_SHORT).show();
      case "notify" -> post(context);
      default -> Lab.say("there is no command " + command);
    }
  }

  private static void sendOrdered(Context context) {
    for (int priority : new int[] {1, 3, 2}) {
      IntentFilter filter = new IntentFilter("ordered");
      filter.setPriority(priority);
      BroadcastReceiver link =
          new BroadcastReceiver() {
            @Override
            public void onReceive(Context context, Intent intent) {
              setResultData(getResultData() + priority);
              Lab.say(getResultData());
              if (priority == 2) {
                abortBroadcast();
              }
            }
          };
      context.registerReceiver(link, filter, Context.RECEIVER_NOT_EXPORTED);
    }
    Intent intent = new Intent("ordered").setPackage(context.getPackageName());
    context.sendOrderedBroadcast(intent, null, new Receiver(), null, 0, "by", null);
  }

  private static void query(Context context) {
    ContentObserver observer =
        new ContentObserver(null) {
          @Override
          public void onChange(boolean isOwn) {
            Lab.say("changed");
          }
        };
    context.getContentResolver().registerContentObserver(ROWS, false, observer);
    try (Cursor rows = context.getContentResolver().query(ROWS, null, null, null, null)) {
      rows.moveToFirst();
      Lab.say(rows.getString(0));
    }
    context.getContentResolver().delete(ROWS, null, null);
  }

  private static void setAlarm(Context context) {
    Intent intent = new Intent(context, Receiver.class).setAction("alarm");
    context
        .getSystemService(AlarmManager.class)
        .setExact(
            AlarmManager.ELAPSED_REALTIME_WAKEUP,
            SystemClock.elapsedRealtime() + HOUR,
            PendingIntent.getBroadcast(context, 0, intent, PendingIntent.FLAG_IMMUTABLE));
  }

  private static void scheduleJob(Context context) {
    JobInfo.Builder job = new JobInfo.Builder(5, new ComponentName(context, Job.class));
    job.setMinimumLatency(HOUR).setOverrideDeadline(HOUR + 60_000);
    context.getSystemService(JobScheduler.class).schedule(job.build());
  }

  private static void post(Context context) {
    NotificationManager manager = context.getSystemService(NotificationManager.class);
    manager.createNotificationChannel(
        new NotificationChannel("news", "News", NotificationManager.IMPORTANCE_LOW));
    Intent open = new Intent(context, Activities.B.class);
    manager.notify(
        1,
        new Notification.Builder(context, "news")
            .setSmallIcon(android.R.drawable.ic_dialog_info)
            .setContentTitle("Headline")
            .setContentIntent(
                PendingIntent.getActivity(context, 0, open, PendingIntent.FLAG_IMMUTABLE))
            .setAutoCancel(true)
            .build());
  }

  public static final class Worker extends Service {
    @Override
    public void onCreate() {
      Lab.say("Worker.create");
    }

    @Override
    public int onStartCommand(Intent intent, int flags, int startId) {
      Lab.say("Worker.start(" + startId + ")");
      return START_NOT_STICKY;
    }

    @Override
    public IBinder onBind(Intent intent) {
      Lab.say("Worker.bind");
      return new Binder();
    }

    @Override
    public boolean onUnbind(Intent intent) {
      Lab.say("Worker.unbind");
      return false;
    }

    @Override
    public void onDestroy() {
      Lab.say("Worker.destroy");
    }
  }

  public static final class Job extends JobService {
    @Override
    public boolean onStartJob(JobParameters job) {
      Lab.say("Job.start(" + job.getJobId() + ")");
      return false;
    }

    @Override
    public boolean onStopJob(JobParameters job) {
      return false;
    }
  }

  public static final class Receiver extends BroadcastReceiver {
    @Override
    public void onReceive(Context context, Intent intent) {
      Lab.say("Receiver(" + intent.getAction() + "," + getResultData() + ")");
    }
  }

  public static final class Provider extends ContentProvider {
    @Override
    public boolean onCreate() {
      return true;
    }

    @Override
    public Cursor query(Uri uri, String[] columns, String where, String[] values, String order) {
      MatrixCursor rows = new MatrixCursor(new String[] {"path"});
      rows.addRow(new Object[] {uri.getPath()});
      return rows;
    }

    @Override
    public int delete(Uri uri, String where, String[] values) {
      getContext().getContentResolver().notifyChange(uri, null);
      return 1;
    }

    @Override
    public String getType(Uri uri) {
      return null;
    }

    @Override
    public Uri insert(Uri uri, ContentValues row) {
      throw new UnsupportedOperationException();
    }

    @Override
    public int update(Uri uri, ContentValues row, String where, String[] values) {
      throw new UnsupportedOperationException();
    }
  }
}
