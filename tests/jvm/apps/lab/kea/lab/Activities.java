package kea.lab;

/** The activities differ only in what the manifest says of them. */
public final class Activities {
  private Activities() {}

  public static final class Main extends LabActivity {}

  public static final class A extends LabActivity {}

  public static final class B extends LabActivity {}

  public static final class Top extends LabActivity {}

  public static final class Task extends LabActivity {}

  public static final class Alone extends LabActivity {}

  public static final class Apart extends LabActivity {}

  public static final class Fleeting extends LabActivity {}

  public static final class Glass extends LabActivity {}

  public static final class Flexible extends LabActivity {}

  public static final class Half extends LabActivity {}

  public static final class Upright extends LabActivity {}

  public static final class Wide extends LabActivity {}
}
