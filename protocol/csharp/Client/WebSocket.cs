using System;
using System.IO;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Text;

namespace RoshamboCompanion
{
    /// <summary>A blocking client for RFC 6455. One thread may receive while another sends.</summary>
    internal sealed class WebSocket : IDisposable
    {
        private const byte Continuation = 0, TextFrame = 1, CloseFrame = 8, Ping = 9, Pong = 10;
        // The first byte of a frame has the final bit and the opcode. The second has the mask bit and the length.
        private const byte FinalBit = 0x80, OpcodeBits = 0x0f, MaskBit = 0x80;
        // In place of a length, these say that it follows in two bytes or in eight.
        private const byte TwoByteLength = 126, EightByteLength = 127;
        private const int NormalClosure = 1000;
        private const string HandshakeGuid = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
        private const int MaxHeaderBytes = 8192;
        private const int MaxControlFrameBytes = 125;
        private const int MaxMessageBytes = 16 << 20;
        private const int TimeoutMs = 5000;
        // The daemon pings every 20 seconds.
        private const int IdleTimeoutMs = 60000;

        private readonly TcpClient _tcp = new TcpClient { NoDelay = true, SendTimeout = TimeoutMs, ReceiveTimeout = TimeoutMs };
        private readonly RandomNumberGenerator _random = RandomNumberGenerator.Create();
        private readonly object _sendLock = new object();
        private Stream _stream;
        private bool _hasSentClose;

        public void Connect(Uri url)
        {
            _tcp.Connect(url.DnsSafeHost, url.Port < 0 ? 80 : url.Port);
            _stream = _tcp.GetStream();
            string key = Convert.ToBase64String(RandomBytes(16));
            byte[] request = Encoding.ASCII.GetBytes(
                "GET " + url.PathAndQuery + " HTTP/1.1\r\nHost: " + url.Authority + "\r\nUpgrade: websocket\r\n" +
                "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " + key + "\r\n\r\n");
            _stream.Write(request, 0, request.Length);

            string response = ReadResponseHeaders();
            string accept = Convert.ToBase64String(SHA1.Create().ComputeHash(Encoding.ASCII.GetBytes(key + HandshakeGuid)));
            if (!response.StartsWith("HTTP/1.1 101", StringComparison.Ordinal) || !response.Contains(accept))
            {
                throw new IOException("the handshake failed: " + response.Split('\r')[0]);
            }
            _tcp.ReceiveTimeout = IdleTimeoutMs;
        }

        public void Send(string text) { Send(TextFrame, Encoding.UTF8.GetBytes(text)); }

        /// <summary>Begins a normal close. Receive returns null once the other side agrees.</summary>
        public void SendClose() { Send(CloseFrame, new byte[] { NormalClosure >> 8, NormalClosure & 0xff }); }

        /// <summary>The next message, or null when the connection has been closed cleanly.</summary>
        public string Receive()
        {
            var message = new MemoryStream();
            bool isStarted = false;
            while (true)
            {
                byte[] head = Read(2);
                int opcode = head[0] & OpcodeBits;
                ulong length = ReadLength(head[1]);
                bool isControlFrame = opcode >= CloseFrame;
                long maxLength = isControlFrame ? MaxControlFrameBytes : MaxMessageBytes - message.Length;
                if (length > (ulong)maxLength) throw new IOException("a frame is too long");
                byte[] payload = Read((int)length);
                if (opcode == CloseFrame)
                {
                    SendClose();
                    return null;
                }
                if (opcode == Ping) Send(Pong, payload);
                if (opcode == Ping || opcode == Pong) continue;
                if (opcode != (isStarted ? Continuation : TextFrame)) throw new IOException("a frame is out of place");
                isStarted = true;
                message.Write(payload, 0, payload.Length);
                if ((head[0] & FinalBit) != 0) return Encoding.UTF8.GetString(message.ToArray());
            }
        }

        public void Dispose() { _tcp.Close(); }

        // A byte at a time, because the first message comes right behind the headers.
        private string ReadResponseHeaders()
        {
            string headers = "";
            while (!headers.EndsWith("\r\n\r\n", StringComparison.Ordinal) && headers.Length < MaxHeaderBytes)
            {
                headers += (char)Read(1)[0];
            }
            return headers;
        }

        private ulong ReadLength(byte first)
        {
            if ((first & MaskBit) != 0) throw new IOException("a server must not mask its frames");
            if (first < TwoByteLength) return first;
            ulong length = 0;
            foreach (byte part in Read(first == TwoByteLength ? 2 : 8)) length = (length << 8) | part;
            return length;
        }

        private void Send(byte opcode, byte[] payload)
        {
            lock (_sendLock)
            {
                if (_hasSentClose) return;
                _hasSentClose = opcode == CloseFrame;
                var frame = new MemoryStream();
                frame.WriteByte((byte)(FinalBit | opcode));
                WriteLength(frame, payload.Length);
                byte[] mask = RandomBytes(4);
                frame.Write(mask, 0, mask.Length);
                for (int index = 0; index < payload.Length; index++) frame.WriteByte((byte)(payload[index] ^ mask[index % 4]));
                frame.WriteTo(_stream);
            }
        }

        private static void WriteLength(Stream frame, long length)
        {
            if (length < TwoByteLength)
            {
                frame.WriteByte((byte)(MaskBit | length));
                return;
            }
            bool fitsTwoBytes = length <= ushort.MaxValue;
            frame.WriteByte((byte)(MaskBit | (fitsTwoBytes ? TwoByteLength : EightByteLength)));
            int bits = fitsTwoBytes ? 16 : 64;
            for (int shift = bits - 8; shift >= 0; shift -= 8) frame.WriteByte((byte)((length >> shift) & 0xff));
        }

        private byte[] Read(int count)
        {
            var bytes = new byte[count];
            int done = 0;
            while (done < count)
            {
                int more = _stream.Read(bytes, done, count - done);
                if (more == 0) throw new EndOfStreamException("the connection was lost");
                done += more;
            }
            return bytes;
        }

        private byte[] RandomBytes(int count)
        {
            var bytes = new byte[count];
            _random.GetBytes(bytes);
            return bytes;
        }
    }
}
