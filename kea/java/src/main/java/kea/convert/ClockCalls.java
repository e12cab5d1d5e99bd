package kea.convert;

import kea.jvm.runtime.time.ConcurrentWaits;
import kea.jvm.runtime.time.ThreadWaits;
import kea.jvm.runtime.time.TimeReads;
import kea.jvm.runtime.time.VirtualScheduler;
import kea.jvm.runtime.time.VirtualTimer;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes a class read, sleep and schedule by the virtual clock. */
public final class ClockCalls extends Redirection {
  private static final StandIns STAND_INS =
      new StandIns(
          TimeReads.class,
          ThreadWaits.class,
          ConcurrentWaits.class,
          VirtualScheduler.class,
          VirtualTimer.class);

  private static final String CLOCK = "Ljava/time/Clock;";
  private static final String ZONE = "Ljava/time/ZoneId;";
  private static final String CALENDAR = "Ljava/util/Calendar;";

  /** For a class of the class path, such as the framework's. */
  public ClockCalls(ClassVisitor next) {
    this(next, Hierarchy.CLASS_PATH);
  }

  ClockCalls(ClassVisitor next, Hierarchy hierarchy) {
    super(next, STAND_INS, hierarchy);
  }

  @Override
  void rewrite(Call call, MethodVisitor out) {
    if (call.constructs("java/util/Date") && call.descriptor().equals("()V")) {
      callStatic(out, TimeReads.class, "currentTimeMillis", "()J");
      call.withDescriptor("(J)V").emit(out);
    } else if (call.constructs("java/util/GregorianCalendar")
        && !call.descriptor().startsWith("(I")) {
      copyReceiver(Type.getArgumentCount(call.descriptor()), out);
      call.emit(out);
      callStatic(out, TimeReads.class, "setToNow", "(" + CALENDAR + ")" + CALENDAR);
      out.visitInsn(Opcodes.POP);
    } else if (call.name().equals("now") && call.owner().startsWith("java/time/")) {
      if (call.descriptor().startsWith("()")) {
        callStatic(out, TimeReads.class, "systemDefaultZone", "()" + CLOCK);
      } else if (call.descriptor().startsWith("(" + ZONE)) {
        callStatic(out, TimeReads.class, "system", "(" + ZONE + ")" + CLOCK);
      }
      call.withDescriptor("(" + CLOCK + ")L" + call.owner() + ";").emit(out);
    } else {
      call.emit(out);
    }
  }

  /** Doubles the receiver where it lies, beneath up to two references. */
  private static void copyReceiver(int arguments, MethodVisitor out) {
    int[] steps =
        switch (arguments) {
          case 0 -> new int[] {Opcodes.DUP};
          case 1 -> new int[] {Opcodes.SWAP, Opcodes.DUP_X1, Opcodes.SWAP};
          default ->
              new int[] {
                Opcodes.DUP2_X1, Opcodes.POP2, Opcodes.DUP_X2, Opcodes.DUP_X2, Opcodes.POP
              };
        };
    for (int step : steps) {
      out.visitInsn(step);
    }
  }
}
