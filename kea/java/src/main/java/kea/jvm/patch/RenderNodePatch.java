package kea.jvm.patch;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.HardwareRenderer;
import android.graphics.Paint;
import android.graphics.PixelFormat;
import android.graphics.Rect;
import android.graphics.RenderNode;
import android.media.Image;
import android.media.ImageReader;
import kea.jvm.link.Patch;

/** Lets a software canvas draw a display list, as Compose asks of the canvas of a phone. */
@Patch("android.graphics.Canvas")
final class RenderNodePatch {
  private RenderNodePatch() {}

  public static void drawRenderNode(Canvas canvas, RenderNode node) {
    Rect area = canvas.getClipBounds();
    if (DrawingPatches.isUnseen() || area.right <= 0 || area.bottom <= 0) {
      return;
    }
    Bitmap pixels = Bitmap.createBitmap(area.right, area.bottom, Bitmap.Config.ARGB_8888);
    HardwareRenderer renderer = new HardwareRenderer();
    try (ImageReader target =
        ImageReader.newInstance(area.right, area.bottom, PixelFormat.RGBA_8888, 1)) {
      renderer.setOpaque(false);
      renderer.setSurface(target.getSurface());
      renderer.setContentRoot(node);
      renderer.createRenderRequest().syncAndDraw();
      Image image = target.acquireNextImage();
      pixels.copyPixelsFromBuffer(image.getPlanes()[0].getBuffer());
      canvas.drawBitmap(pixels, 0, 0, new Paint(Paint.FILTER_BITMAP_FLAG));
    } finally {
      renderer.destroy();
      pixels.recycle();
    }
  }
}
