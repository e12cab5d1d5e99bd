package kea.lab;

import android.util.Log;

/** Tells the test what happens, through the log. */
final class Lab {
  interface Work {
    void run() throws Exception;
  }

  private Lab() {}

  static void say(Object what) {
    Log.i("Lab", String.valueOf(what));
  }

  /** Says the class of what the work throws. */
  static void attempt(Work work) {
    try {
      work.run();
    } catch (Exception e) {
      say(e.getClass().getSimpleName());
    }
  }

  static void onThread(Work work) {
    new Thread(() -> attempt(work)).start();
  }
}
