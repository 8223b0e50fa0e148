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
        private const int MaxMessageBytes = 16 << 20;
        private const int PatienceMs = 5000;
        // The daemon pings every 20 seconds.
        private const int SilenceMs = 60000;

        private readonly TcpClient _tcp = new TcpClient { NoDelay = true, SendTimeout = PatienceMs, ReceiveTimeout = PatienceMs };
        private readonly RandomNumberGenerator _random = RandomNumberGenerator.Create();
        private readonly object _sending = new object();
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

            // A byte at a time, because the first message comes right behind the headers.
            string response = "";
            while (!response.EndsWith("\r\n\r\n", StringComparison.Ordinal) && response.Length < 8192) response += (char)Read(1)[0];
            byte[] proof = SHA1.Create().ComputeHash(Encoding.ASCII.GetBytes(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"));
            if (!response.StartsWith("HTTP/1.1 101", StringComparison.Ordinal) || !response.Contains(Convert.ToBase64String(proof)))
            {
                throw new IOException("the handshake failed: " + response.Split('\r')[0]);
            }
            _tcp.ReceiveTimeout = SilenceMs;
        }

        public void Send(string text) { Send(TextFrame, Encoding.UTF8.GetBytes(text)); }

        /// <summary>Begins a normal close. Receive returns null once the other side agrees.</summary>
        public void SendClose() { Send(CloseFrame, new byte[] { 1000 >> 8, 1000 & 0xff }); }

        /// <summary>The next message, or null when the connection has been closed in order.</summary>
        public string Receive()
        {
            var message = new MemoryStream();
            for (bool isStarted = false; ; )
            {
                byte[] head = Read(2);
                int opcode = head[0] & 0x0f;
                ulong length = ReadLength(head[1]);
                if (length > (ulong)(opcode < CloseFrame ? MaxMessageBytes - message.Length : 125)) throw new IOException("a frame is too long");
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
                if ((head[0] & 0x80) != 0) return Encoding.UTF8.GetString(message.ToArray());
            }
        }

        public void Dispose() { _tcp.Close(); }

        private ulong ReadLength(byte first)
        {
            if (first > 127) throw new IOException("a server must not mask its frames");
            if (first < 126) return first;
            ulong length = 0;
            foreach (byte part in Read(first == 126 ? 2 : 8)) length = length << 8 | part;
            return length;
        }

        private void Send(byte opcode, byte[] payload)
        {
            lock (_sending)
            {
                if (_hasSentClose) return;
                _hasSentClose = opcode == CloseFrame;
                var frame = new MemoryStream();
                int lengthBytes = payload.Length < 126 ? 0 : payload.Length <= ushort.MaxValue ? 2 : 8;
                frame.WriteByte((byte)(0x80 | opcode));
                frame.WriteByte((byte)(0x80 | (lengthBytes == 0 ? payload.Length : lengthBytes == 2 ? 126 : 127)));
                while (lengthBytes-- > 0) frame.WriteByte((byte)((long)payload.Length >> 8 * lengthBytes & 0xff));
                byte[] mask = RandomBytes(4);
                frame.Write(mask, 0, mask.Length);
                for (int index = 0; index < payload.Length; index++) frame.WriteByte((byte)(payload[index] ^ mask[index % 4]));
                frame.WriteTo(_stream);
            }
        }

        private byte[] Read(int count)
        {
            var bytes = new byte[count];
            for (int done = 0; done < count; )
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
