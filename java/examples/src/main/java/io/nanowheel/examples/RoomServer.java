package io.nanowheel.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.handler.codec.string.StringEncoder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The network side of the {@link GameServer}, on a free loopback port. A player sends lines of the form {@code <room>
 * <command>}, and gets one line back for each. Netty's thread touches no room's state: it only hands the command over.
 */
final class RoomServer implements AutoCloseable {
    static final String CLOSED = "closed";
    private static final int LONGEST_LINE = 80;

    private final EventLoopGroup eventLoop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Map<String, Room> rooms;
    private final InetSocketAddress address;

    RoomServer(Map<String, Room> rooms) {
        this.rooms = Map.copyOf(rooms);
        Channel listener = new ServerBootstrap()
                .group(eventLoop)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel player) {
                        player.pipeline()
                                .addLast(new LineBasedFrameDecoder(LONGEST_LINE))
                                .addLast(new StringDecoder(US_ASCII), new StringEncoder(US_ASCII))
                                .addLast(new PlayerHandler());
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel();
        address = (InetSocketAddress) listener.localAddress();
    }

    InetSocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        eventLoop.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
    }

    private final class PlayerHandler extends SimpleChannelInboundHandler<String> {
        @Override
        protected void channelRead0(ChannelHandlerContext player, String line) {
            Consumer<String> reply = answer -> {
                var unused = player.writeAndFlush(answer + "\n");
            };
            String[] words = line.split(" ", 2);
            Room room = rooms.get(words[0]);
            if (room == null || words.length < 2) {
                reply.accept("expected the name of a room, and a command");
            } else if (!room.offer(words[1], reply)) {
                reply.accept(CLOSED); // this may overtake the answers to commands that the room has accepted
            }
        }

        /** Takes no more input from a player who is not reading the answers. */
        @Override
        public void channelWritabilityChanged(ChannelHandlerContext player) {
            player.channel().config().setAutoRead(player.channel().isWritable());
        }

        /** The line was too long, or the connection broke. */
        @Override
        public void exceptionCaught(ChannelHandlerContext player, Throwable cause) {
            var unused = player.close();
        }
    }
}
