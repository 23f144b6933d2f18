<?xml version="1.0"?>
<SASroot version="1.1" xmlns="urn:cansas1d:1.1">
  <SASentry>
    <Title>Made up &amp; small</Title>
    <SASdata name="SANS">
      <Idata><Q unit="1/nm">0.1</Q><I unit="1/m">3000</I><Idev unit="1/m">30</Idev><Qdev unit="1/A">0.001</Qdev></Idata>
      <Idata><Q unit="1/A">0.02</Q><I unit="1/cm"> 20 </I><Idev unit="1/cm">0.2</Idev><Qdev><!-- none --></Qdev></Idata>
      <Idata><Q unit="1/A">0.03</Q><I unit="1/cm">NaN</I></Idata>
    </SASdata>
    <SASdata name="USANS">
      <Idata><Q unit="1/A">1e-4</Q><I unit="1/cm">900</I><dQw unit="1/A">2e-5</dQw><dQl>0.117</dQl></Idata>
    </SASdata>
    <SAStransmission_spectrum><Tdata><Lambda unit="A">2</Lambda><T unit="none">0.9</T></Tdata></SAStransmission_spectrum>
  </SASentry>
</SASroot>
