package kea.convert;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** {@code Main APK OUT.jar [PACKAGE]...}. On a refusal, the last line of stderr is the reason. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    if (args.length < 2) {
      System.err.println("usage: kea.convert.Main APK OUT.jar [PACKAGE]...");
      System.exit(2);
    }
    try {
      Converter.convert(
              Path.of(args[0]), Path.of(args[1]), Arrays.copyOfRange(args, 2, args.length))
          .forEach(System.err::println);
    } catch (Refusal e) {
      fail(e.getMessage());
    } catch (IOException e) {
      fail("the converted classes could not be written: " + e);
    } catch (OutOfMemoryError e) {
      fail("the APK's code is too large to convert in the memory allowed");
    } catch (RuntimeException | StackOverflowError e) {
      e.printStackTrace();
      fail("the APK's code could not be converted: " + e);
    }
  }

  private static void fail(String reason) {
    System.err.println(reason.replace('\n', ' '));
    System.exit(1);
  }
}
